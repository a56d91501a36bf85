"""ai2thor 2.1.0's Unity keeps one socket, and hangs once it is closed, as Werkzeug does after each reply."""

from werkzeug.serving import WSGIRequestHandler
from werkzeug.wrappers import Response


class KeepAlive(WSGIRequestHandler):
    protocol_version = "HTTP/1.1"

    def run_wsgi(self) -> None:
        reply = Response.from_app(self.server.app, self.make_environ(), buffered=True)
        head = f"{self.protocol_version} {reply.status}\r\n{reply.headers}"
        self.wfile.write(head.encode() + reply.get_data())  # at once, as ai2thor's own handler does
