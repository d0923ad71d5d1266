"""A server for Nova to connect to, written with Python's FastMCP."""

from fastmcp import Context, FastMCP

server = FastMCP("python")


@server.tool
async def add(a: int, b: int, context: Context) -> int:
    """Adds two numbers."""
    await context.report_progress(1, 2, "halfway")
    return a + b


@server.resource("notes://{topic}")
def note(topic: str) -> str:
    return f"A note on {topic}."


server.run()
