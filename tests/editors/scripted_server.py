"""A language server that suggests what a test tells it to: `test/script` sets that, and `test/heard` reports.

Its arguments go in the completion menu, as a language's own server would put names there.
"""

import json
import sys


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    sys.stdout.buffer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    sys.stdout.buffer.flush()


def item(text):
    """A suggestion is its text, or its steps as pairs of text and tail."""
    if isinstance(text, str):
        return {"insertText": text}
    steps = [{"text": part, "tail": tail} for part, tail in text]
    return {"insertText": "".join(part for part, _ in text), "steps": steps}


def items(script, params):
    start = params["position"]
    end = {**start, "character": start["character"] + script.get("overwrites", 0)}
    texts = script.get("invoked" if params["context"]["triggerKind"] == 1 else "automatic", ())
    return [{**item(text), "range": {"start": start, "end": end}} for text in texts]


def serve():
    script, heard = {}, []
    while header := sys.stdin.buffer.readline():
        sys.stdin.buffer.readline()
        message = json.loads(sys.stdin.buffer.read(int(header.split()[1])))
        method, params, result = message.get("method"), message.get("params"), None
        heard.append([method, params])
        if method == "initialize":
            menu = {"completionProvider": {"triggerCharacters": ["."]}} if sys.argv[1:] else {}
            result = {"capabilities": {"textDocumentSync": {"openClose": True, "change": 2}, **menu}}
        elif method == "textDocument/completion":
            result = [{"label": name} for name in sys.argv[1:]]
        elif method == "textDocument/inlineCompletion":
            result = {"items": items(script, params)}
            # Typing through must not rest on the server's answers.
            script.pop("automatic", None)
        elif method == "test/script":
            script = params
            if "refresh" in script:
                send(method="foretype/refresh", params={"textDocument": {"uri": script["refresh"]}})
        elif method == "test/heard":
            result, heard = heard, []
        elif method == "exit":
            sys.exit(3 if params else 0)
        if "id" in message:
            send(id=message["id"], result=result)


if __name__ == "__main__":
    serve()
