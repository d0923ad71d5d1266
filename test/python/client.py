"""Calls a served agent with the official SDK, approves what it asks, and prints the answer.

The arguments are a URL, or a command that serves over stdio.
"""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters, stdio_client, types


async def approve(context, params):
    return types.ElicitResult(action="accept", content={"approve": True})


async def main(target, *args):
    if args:
        target = stdio_client(StdioServerParameters(command=target, args=list(args), env=dict(os.environ)))
    async with Client(target, elicitation_callback=approve) as client:
        [tool] = (await client.list_tools()).tools
        result = await client.call_tool(tool.name, {"input": "refund A1"})
        print(result.content[0].text)


asyncio.run(main(*sys.argv[1:]))
