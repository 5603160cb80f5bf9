"""Through the official client."""

import asyncio
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


@asynccontextmanager
async def connected(served, key, **options):
    headers = {"Authorization": f"Bearer {key.key}"}
    async with httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http:
        transport = streamable_http_client(f"{served.url}/mcp", http_client=http)
        async with Client(transport, **options) as client:
            yield client


def test_every_tool_is_described_and_works(served):
    async def run():
        async with connected(served, served.client().key) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                assert not result.is_error, result.content
                return result.structured_content

            tools = (await client.list_tools()).tools
            assert len(tools) == 6
            for tool in tools:
                assert tool.annotations.read_only_hint and len(tool.description) > 100
                assert all(
                    field["description"] for field in tool.input_schema["properties"].values()
                )

            hit = (await call("search_rules", query="云易贷的最长期限"))["hits"][0]
            assert "36个月" in hit["text"] and hit["binding"]
            assert (await call("read_citation", ref=hit["ref"]))["text"] == hit["text"]
            checked = await call("verify_statement", text="云易贷的最长期限为48个月。")
            assert checked["verdict"] == "contradicted"
            assert (
                "36个月"
                in (await call("answer_question", question="云易贷的最长期限是多久？"))["answer"]
            )
            listed = (await call("list_documents", collection="product"))["documents"]
            assert len(listed) == 5
            assert (await call("read_document", document=listed[0]["id"]))["clauses"]

            refused = await client.call_tool(
                "search_rules", {"query": "年龄", "as_of": "01/02/2024"}
            )
            assert refused.is_error and "01/02/2024" in refused.content[0].text

    asyncio.run(run())


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_callers_at_the_same_time_each_keep_their_own_scope(served, mode):
    async def seen(collection):
        key = served.client(collections={collection}).key
        async with connected(served, key, mode=mode) as client:
            calls = [client.call_tool("list_documents", {}) for _ in range(8)]
            results = [result.structured_content for result in await asyncio.gather(*calls)]
        return {each["id"].split(":")[0] for result in results for each in result["documents"]}

    async def run():
        return await asyncio.gather(seen("policy"), seen("case"))

    assert asyncio.run(run()) == [{"policy"}, {"case"}]
