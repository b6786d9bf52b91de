"""Convert CTranslate2's models to int8: `convert.py FOLDER T5@REVISION LLAMA@REVISION`.

FOLDER gets `t5` and `llama`.
"""

import shutil
import sys
from pathlib import Path

from ctranslate2.converters import TransformersConverter
from download import download


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    t5 = download(sys.argv[2])
    llama = download(sys.argv[3])
    for name, source in [("t5", t5), ("llama", llama)]:
        TransformersConverter(source).convert(str(folder / name), quantization="int8", force=True)
    shutil.copy(Path(t5, "spiece.model"), folder / "t5")


if __name__ == "__main__":
    main()
