"""Lets a site's search find "misère" when "misere" is typed."""

import json
import re
import unicodedata
from pathlib import Path


def unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def add_plain_spellings(index_file: Path) -> None:
    """Give Material's search index a second field for titles and for text, of the same weight."""
    index = json.loads(index_file.read_bytes())
    for field in ("title", "text"):
        index["config"]["fields"][f"plain_{field}"] = index["config"]["fields"][field]
        for entry in index["docs"]:
            words = re.findall(r"\w+", entry[field])
            if plain := [spelt for word in words if (spelt := unaccented(word)) != word]:
                entry[f"plain_{field}"] = " ".join(plain)
    index_file.write_text(json.dumps(index, separators=(",", ":")), encoding="utf-8")
