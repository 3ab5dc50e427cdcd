"""Serve t5-small on the loopback address with no scores, and translate XC-Translate's `taught` through it.

    python -m benchmarks.served DATA

It also passes human translations through the reader of chat replies, to count those that it would change or refuse.
"""

import json
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import entaug
from benchmarks.glossary import MODEL, PREFIXES, lines, read_task, scores
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.models.decoding import Request
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.served.replies import translation_in

HUMAN = {
    "en-de/newstest2019": ("en", "de"),
    "en-fr/newstest2014": ("en", "fr"),
    "zh-en/news": ("zh", "en"),
    "en-ru/news": ("en", "ru"),
}


@contextmanager
def serving(answer, names=("small",)):
    """`answer` gets a prompt and the request's headers. It gives a text and why it ended, or a status and a message."""

    class Handler(BaseHTTPRequestHandler):
        def send(self, status, body):
            data = json.dumps(body).encode()
            self.send_response(status)
            for header in {
                "Content-Type": "application/json",
                "Content-Length": len(data),
                "Retry-After-Ms": 1,
            }.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(data)

        def do_GET(self):
            self.send(200, {"data": [{"id": name} for name in names]})

        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            first, second = answer(asked["messages"][-1]["content"], self.headers)
            if isinstance(first, int):
                self.send(first, {"error": {"message": second}})
            else:
                self.send(200, {"choices": [{"message": {"content": first}, "finish_reason": second}]})

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


def t5(lang):
    decoder = ChosenDecoder.find(Scoring(MODEL, ("en", lang))).load()

    def answer(prompt, _):
        ((draft,),) = decoder.translate([Request(prompt.removeprefix(PREFIXES[lang]))], 1)
        return draft.text.replace("\ufffd", ""), "stop" if draft.is_whole else "length"

    return answer


def main(data):
    for stem, langs in HUMAN.items():
        sides = [lines(data / f"{stem}.{lang}")[:3000] for lang in langs]
        for way in (1, -1):
            pairs = list(zip(*sides[::way], strict=True))
            changed = [b for a, b in pairs if translation_in(b, a, langs[::way]) != b.strip()]
            print(
                json.dumps({"langs": langs[::way], "lines": len(pairs), "changed": len(changed)}), flush=True
            )
    for lang in PREFIXES:
        task = read_task(data, f"taught.{lang}")
        with serving(t5(lang)) as address:
            model = entaug.Translator(
                address, task.glossary, source_lang="en", target_lang=lang, model_prefix=PREFIXES[lang]
            )
            print(json.dumps({"lang": lang, **scores(task, model.details(task.sources))}), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
