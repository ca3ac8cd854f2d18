"""Answers one client's messages on standard input and output, until that input closes."""

import os
import signal
import sys
import traceback
from contextlib import suppress
from threading import Thread
from typing import BinaryIO

from msgspec import msgpack

from foretype.engine.interface import EngineError
from foretype.engine.messages import (
    HEADER_BYTES,
    Anticipate,
    Cancel,
    Done,
    Failed,
    Generate,
    Load,
    Loaded,
    Loading,
    Reply,
    Request,
    Result,
    Score,
    Warm,
    frame,
)
from foretype.engine.worker.jobs import Jobs
from foretype.engine.worker.model import Model
from foretype.engine.worker.reading import Interrupted


class Worker:
    def __init__(self, requests: BinaryIO, replies: BinaryIO) -> None:
        self._requests, self._replies = requests, replies
        self._decoder = msgpack.Decoder(Request)
        self._jobs = Jobs()

    def run(self) -> None:
        load = self._receive()
        assert isinstance(load, Load)
        Thread(target=self._listen, daemon=True).start()
        try:
            model = Model(load, lambda progress: self._send(Loading(progress)))
            self._send(Loaded(model.description))
            while True:
                with suppress(Interrupted):
                    self._work(model)
        except EngineError as error:
            self._send(Failed(str(error)))

    def _work(self, model: Model) -> None:
        job, turn = self._jobs.next()
        result: Result = None
        match job:
            case Generate():
                result = model.generate(job.prompt, job.confidence, turn)
            case Anticipate():
                model.anticipate(job.prompt, job.confidence, turn)
            case Warm():
                model.warm(job.prompt, turn)
            case Score():
                result = model.scorer.score(job.passages, turn)
        self._send(Done(job.id, result))
        self._jobs.remove(job.id)

    def _listen(self) -> None:
        while True:
            match self._receive():
                case Cancel(id):
                    self._jobs.remove(id)
                case Generate() | Anticipate() | Warm() | Score() as job:
                    self._jobs.add(job)

    def _receive(self) -> Request:
        if not (header := self._requests.read(HEADER_BYTES)):
            # The client is gone, perhaps in the middle of a download or a decode. Nothing here needs saving.
            os._exit(0)
        request: Request = self._decoder.decode(self._requests.read(int.from_bytes(header)))
        return request

    def _send(self, reply: Reply) -> None:
        self._replies.write(frame(reply))
        self._replies.flush()


def main() -> None:
    # The model uses every core. Without this, the editor and the server queue behind it for milliseconds.
    if hasattr(os, "nice"):
        os.nice(5)
    # Ctrl-C is for the client, which then closes the input.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Native code can print to descriptor 1, so replies get a descriptor of their own.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    try:
        Worker(sys.stdin.buffer, replies).run()
    except Exception:
        traceback.print_exc()
    # An orderly exit would abort on the thread that is reading.
    os._exit(1)


if __name__ == "__main__":
    main()
