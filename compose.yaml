# Set POSTGRES_PASSWORD and QDRANT_KEY (letters and digits), then: docker compose up
x-yiju: &yiju
  build: .
  restart: unless-stopped
  environment:
    YIJU_DATABASE_URL: postgresql://yiju:${POSTGRES_PASSWORD:?}@postgres/yiju
    YIJU_QDRANT_URL: http://qdrant:6333
    YIJU_QDRANT_KEY: ${QDRANT_KEY:?}
  volumes:
    - home:/data
    - models:/models
  depends_on:
    postgres:
      condition: service_healthy
    qdrant:
      condition: service_started

services:
  server:
    <<: *yiju
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *yiju
    command: worker
    deploy:
      replicas: 2

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: yiju
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U yiju
      interval: 2s
      retries: 30

  qdrant:
    image: qdrant/qdrant:${QDRANT_VERSION:-latest}
    restart: unless-stopped
    environment:
      QDRANT__SERVICE__API_KEY: ${QDRANT_KEY:?}
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes:
      - qdrant:/qdrant/storage

volumes:
  home:
  models:
  postgres:
  qdrant:
