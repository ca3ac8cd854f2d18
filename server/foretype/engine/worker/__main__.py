"""Answers one client's messages on standard input and output, until that input closes."""

import os
import signal
import sys
from queue import SimpleQueue
from threading import Thread
from typing import BinaryIO

from msgspec import msgpack

from foretype.engine.interface import EngineError
from foretype.engine.messages import (
    HEADER_BYTES,
    Cancel,
    Done,
    Failed,
    Generate,
    Load,
    Loaded,
    Loading,
    Reply,
    Request,
    frame,
)
from foretype.engine.worker.model import Model
from foretype.engine.worker.sequences import Interrupted


class Worker:
    def __init__(self, requests: BinaryIO, replies: BinaryIO) -> None:
        self._requests, self._replies = requests, replies
        self._queue: SimpleQueue[Load | Generate] = SimpleQueue()
        self._wanted: set[int] = set()

    def run(self) -> None:
        Thread(target=self._listen, daemon=True).start()
        try:
            while True:
                match self._queue.get():
                    case Load() as load:
                        model = Model(load, lambda progress: self._send(Loading(progress)))
                        self._send(Loaded(model.description))
                    case Generate() as request:
                        self._generate(model, request)
        except EngineError as error:
            self._send(Failed(str(error)))

    def _generate(self, model: Model, request: Generate) -> None:
        try:
            line = model.generate(request.prompt, request.confidence, lambda: request.id not in self._wanted)
        except Interrupted:
            return
        self._wanted.discard(request.id)
        self._send(Done(request.id, line))

    def _listen(self) -> None:
        decoder = msgpack.Decoder(Request)
        while header := self._requests.read(HEADER_BYTES):
            request = decoder.decode(self._requests.read(int.from_bytes(header)))
            if isinstance(request, Cancel):
                self._wanted.discard(request.id)
                continue
            if isinstance(request, Generate):
                self._wanted.add(request.id)
            self._queue.put(request)
        # The client is gone, perhaps in the middle of a download or a decode. Nothing here needs saving.
        os._exit(0)

    def _send(self, reply: Reply) -> None:
        self._replies.write(frame(reply))
        self._replies.flush()


if __name__ == "__main__":
    # Ctrl-C is for the client, which then closes the input.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Native code can print to descriptor 1, so replies get a descriptor of their own.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    Worker(sys.stdin.buffer, replies).run()
    os._exit(1)
