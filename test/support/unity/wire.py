"""Each transport sends a frame, and returns the call that answers it. Images go bottom row first."""

import json
import os
import signal
import socket
import struct
from pathlib import Path

import numpy as np


def _envelope(sequence, metadata):
    return {"sequenceId": sequence, "activeAgentId": 0, "agents": [metadata]}


class Http:
    """2.1.0. Like Unity it keeps one socket, and hangs if the server closes it."""

    BOUNDARY = b"frame-boundary-7f3a9c1e5b"

    def __init__(self):
        self.socket = socket.create_connection((os.environ["AI2THOR_HOST"], int(os.environ["AI2THOR_PORT"])))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.reader = self.socket.makefile("rb")

    def _part(self, name, content, is_file):
        kind = "application/octet-stream" if is_file else 'text/plain; charset="utf-8"'
        disposition = f'form-data; name="{name}"' + f'; filename="{name}.dat"' * is_file
        head = f"\r\nContent-Type: {kind}\r\nContent-disposition: {disposition}\r\n\r\n"
        return b"\r\n--" + self.BOUNDARY + head.encode() + content

    def exchange(self, sequence, metadata, images):
        if "image_depth" in images:
            steps = np.minimum(images["image_depth"] / 10 * 2**24, 2**24 - 1).astype(">u4")
            images["image_depth"] = steps.view(np.uint8).reshape(*steps.shape, 4)[..., 1:]
        texts = {
            "metadata": json.dumps(_envelope(sequence, metadata)),
            "token": os.environ["AI2THOR_CLIENT_TOKEN"],
        }
        parts = [self._part(name, image[::-1].tobytes(), True) for name, image in images.items()]
        parts += [self._part(name, text.encode(), False) for name, text in texts.items()]
        body = b"".join([*parts, b"\r\n--", self.BOUNDARY, b"--\r\n"])
        kind = f'multipart/form-data; boundary="{self.BOUNDARY.decode()}"'
        head = f"POST /train HTTP/1.1\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}\r\n\r\n"
        try:
            self.socket.sendall(head.encode() + body)
            lines = list(iter(lambda: self.reader.readline().strip().decode(), ""))
        except ConnectionError:
            lines = []
        if not lines:
            signal.pause()
        assert " 200 " in lines[0], lines
        headers = dict(line.lower().split(": ", 1) for line in lines[1:])
        return json.loads(self.reader.read(int(headers["content-length"])))


class Fifo:
    """5.0.0: fields of a type, a length and a body, over two named pipes."""

    FIELDS = (("image", 4), ("image_depth", 5), ("image_ids", 9))
    METADATA, END = 1, 255
    HEADER = struct.Struct("!BI")

    def __init__(self):
        self.writer, self.reader = Path(os.environ["AI2THOR_FIFO_SERVER_PIPE_PATH"]).open("wb"), None  # noqa: SIM115

    def exchange(self, sequence, metadata, images):
        import msgpack

        fields = [(self.METADATA, msgpack.dumps(_envelope(sequence, metadata | {"depthFormat": "Meters"})))]
        fields += [(kind, images[name][::-1].tobytes()) for name, kind in self.FIELDS if name in images]
        for kind, body in (*fields, (self.END, b"")):
            self.writer.write(self.HEADER.pack(kind, len(body)) + body)
        self.writer.flush()
        self.reader = self.reader or Path(os.environ["AI2THOR_FIFO_CLIENT_PIPE_PATH"]).open("rb")  # noqa: SIM115
        if not (header := self.reader.read(self.HEADER.size)):
            return {}
        call = json.loads(self.reader.read(self.HEADER.unpack(header)[1]))
        self.reader.read(self.HEADER.size)
        return call
