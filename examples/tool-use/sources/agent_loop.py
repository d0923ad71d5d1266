"""A minimal tool-calling loop, with no framework."""

import json

MAX_STEPS = 8


def run_tool_loop(model, tools, conversation):
    """Execute the model's tool calls and append their results until it answers."""
    for _ in range(MAX_STEPS):
        reply = model(conversation, tools)
        conversation.append(reply)
        if not reply["tool_calls"]:
            return reply["text"]
        for call in reply["tool_calls"]:
            result = execute(tools, call)
            conversation.append({"role": "tool", "id": call["id"], "content": result})
    raise RuntimeError(f"no answer after {MAX_STEPS} steps")


def execute(tools, call):
    try:
        return json.dumps(tools[call["name"]](**call["arguments"]))
    except Exception as error:
        return json.dumps({"error": str(error)})
