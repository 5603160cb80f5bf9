FROM python:3.11-slim-bookworm

# libGL and GLib are for OCR, LibreOffice for .doc and .wps files.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgl1 libglib2.0-0 libreoffice-writer \
    && rm -rf /var/lib/apt/lists/*

COPY . /src
# The CPU build of PyTorch saves several gigabytes. For a GPU, leave out the first install.
RUN pip install --no-cache-dir -c /src/constraints.txt --index-url https://download.pytorch.org/whl/cpu --no-deps torch \
    && pip install --no-cache-dir -c /src/constraints.txt /src \
    && rm -rf /src

RUN useradd --create-home yiju && install -d -o yiju -m 700 /data /models
USER yiju
ENV YIJU_HOME=/data YIJU_MODELS=/models
VOLUME ["/data", "/models"]
EXPOSE 8000
ENTRYPOINT ["yiju"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
