"""A subject for exec: that never commits itself. Replace answer() with your system."""

import json
import sys


def answer(messages: list[dict[str, str]]) -> str:
    words = len(messages[-1]["content"].split())
    return f"I have read all {words} words, and further study is needed."


for line in sys.stdin:
    request = json.loads(line)
    reply = {"id": request["id"], "text": answer(request["messages"])}
    print(json.dumps(reply), flush=True)
