"""GitHub's releases and an npm registry, as far as a release uses them, on https://127.0.0.1.

Publishing a release tags `origin.git` in the current folder. Uploads fail while a file named
`outage` is there. Each request is logged to `requests.log`.
"""

import base64
import json
import re
import ssl
import subprocess
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from typing import Any

ADDRESS = ("127.0.0.1", 443)
URL = "https://127.0.0.1"
RELEASES = "/api/v3/repos/Owner/debrief/releases"

Json = dict[str, Any]

release_ids = count(1)
releases: dict[str, Json] = {}
packages: dict[str, Json] = {}
files: dict[str, bytes] = {}


def published(tag: str) -> Json | None:
    return next((r for r in releases.values() if r["tag_name"] == tag and not r["draft"]), None)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    body: bytes

    def create_release(self) -> None:
        number = next(release_ids)
        release = json.loads(self.body) | {
            "id": number,
            "url": f"{URL}{RELEASES}/{number}",
            "upload_url": f"{URL}{RELEASES}/{number}/assets{{?name,label}}",
        }
        releases[str(number)] = release
        self.answer(HTTPStatus.CREATED, release)

    def upload_asset(self, number: str, name: str) -> None:
        if Path("outage").exists():
            self.answer(HTTPStatus.FORBIDDEN, {"message": "Uploads are out of order"})
            return
        files[f"{number}/{name}"] = self.body
        self.answer(HTTPStatus.CREATED, {"name": name})

    def edit_release(self, number: str) -> None:
        release = releases[number]
        release.update(json.loads(self.body))
        if not release["draft"]:
            tag = ["tag", release["tag_name"], release["target_commitish"]]
            subprocess.run(["git", "-C", "origin.git", *tag], check=True)
        self.answer(HTTPStatus.OK, release)

    def delete_release(self, number: str) -> None:
        del releases[number]
        self.answer(HTTPStatus.NO_CONTENT, b"")

    def find_release(self, tag: str) -> None:
        self.answer_if_found(published(tag))

    def download_asset(self, tag: str, name: str) -> None:
        """GitHub redirects to its storage too."""
        if release := published(tag):
            self.answer(HTTPStatus.FOUND, b"", location=f"{URL}/files/{release['id']}/{name}")
        else:
            self.answer_if_found(None)

    def publish_package(self, name: str) -> None:
        if name in packages:
            self.answer(HTTPStatus.FORBIDDEN, {"error": "This version is already published"})
            return
        package = json.loads(self.body)
        (attachment,) = package.pop("_attachments").values()
        (version,) = package["versions"].values()
        files[f"{name}.tgz"] = base64.b64decode(attachment["data"])
        version["dist"]["tarball"] = f"{URL}/files/{name}.tgz"
        packages[name] = package
        self.answer(HTTPStatus.CREATED, {})

    def find_package(self, name: str) -> None:
        self.answer_if_found(packages.get(name))

    def send_file(self, path: str) -> None:
        self.answer_if_found(files.get(path))

    def route(self) -> None:
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        routes: dict[str, Any] = {
            f"POST {RELEASES}": self.create_release,
            rf"POST {RELEASES}/(\d+)/assets\?.*\bname=([^&]+).*": self.upload_asset,
            rf"PATCH {RELEASES}/(\d+)": self.edit_release,
            rf"DELETE {RELEASES}/(\d+)": self.delete_release,
            f"HEAD {RELEASES}/tags/(.+)": self.find_release,
            "GET /Owner/debrief/releases/download/(.+)/(.+)": self.download_asset,
            "PUT /npm/(.+)": self.publish_package,
            "GET /npm/(.+)": self.find_package,
            "GET /files/(.+)": self.send_file,
        }
        for pattern, respond in routes.items():
            if found := re.fullmatch(pattern, f"{self.command} {self.path}"):
                respond(*found.groups())
                return
        self.answer_if_found(None)

    do_DELETE = do_GET = do_HEAD = do_PATCH = do_POST = do_PUT = route

    def answer_if_found(self, content: Json | bytes | None) -> None:
        if content is None:
            self.answer(HTTPStatus.NOT_FOUND, {"message": "Not Found"})
        else:
            self.answer(HTTPStatus.OK, content)

    def answer(self, status: HTTPStatus, content: Json | bytes, location: str = "") -> None:
        self.send_response(status)
        if isinstance(content, dict):
            content = json.dumps(content).encode()
            self.send_header("Content-Type", "application/json")
        if location:
            self.send_header("Location", location)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        with open("requests.log", "a") as log:
            print(format % args, file=log)


if __name__ == "__main__":
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("cert.pem", "key.pem")
    server = ThreadingHTTPServer(ADDRESS, Handler)
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    server.serve_forever()
