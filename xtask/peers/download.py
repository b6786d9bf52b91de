"""Download a model for the peers' converters, and print its folder: `download.py NAME@REVISION`."""

import sys

from huggingface_hub import snapshot_download

FILES = ["*.json", "*.jinja", "*.safetensors", "spiece.model"]


def download(model: str) -> str:
    """Return the folder of the hub's cache that holds the model."""
    name, revision = model.split("@")
    folder = snapshot_download(name, revision=revision, allow_patterns=FILES, ignore_patterns="*/*")
    return str(folder)


if __name__ == "__main__":
    print(download(sys.argv[1]))
