"""The size of each MCP reply on a folder of contracts, beside that of the whole JSON.

python benchmarks/replies.py FOLDER
"""

import asyncio
import sys
import time
from pathlib import Path

from mcp import Client

import topicalign as ta
from topicalign.report.compact import compact_grid, sparse
from topicalign.servers.folder import Folder
from topicalign.servers.mcp.server import FolderServer
from topicalign.text.json_lines import json_line

TOPIC = "Governing law"


def kilobytes(text):
    return f"{len(text.encode()) / 1000:.1f}"


async def main(folder):
    async with Client(FolderServer(folder)) as client:

        async def call(label, tool, **arguments):
            started = time.process_time()
            result = await client.call_tool(tool, arguments)
            text, seconds = result.content[0].text, time.process_time() - started
            if result.is_error:
                raise SystemExit(text)
            print(f"| `{tool}`{label} | {kilobytes(text)} | {seconds:.2f} |")
            return result.structured_content

        await call(", which reads the files", "list_documents")
        cells = (await call(", one topic", "ask", topics=[TOPIC]))["cells"]
        await call(" again, with no quotes", "ask", topics=[TOPIC], quote_length=0)
        await call(", one passage", "read", ref=cells[0]["passage"]["ref"])
        topics = (await call(", the topics", "align"))["topics"]
        await call(" again, one topic's cells", "align", show=[topics[0]["topic"]])
    review = ta.review(folder.contents().documents, [TOPIC])
    print(f"| `review --json`, one topic | {kilobytes(json_line(review.to_dict()))} | |")
    print(f"| `review --compact` | {kilobytes(json_line(sparse(compact_grid(review))))} | |")


if __name__ == "__main__":
    asyncio.run(main(Folder(Path(sys.argv[1]))))
