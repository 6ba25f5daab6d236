"""Bring each `.po` file up to date with the source, and compile it.

python -m bot.render.locales.update        # all of them
python -m bot.render.locales.update it     # only Italian, which is begun if it is missing
"""

import sys
from datetime import UTC, datetime
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_mapping_cfg
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

FOLDER = Path(__file__).parent


def extracted() -> Catalog:
    """Every message in the source, with the files that it is in."""
    with (FOLDER / "babel.cfg").open() as mapping:
        methods, options = parse_mapping_cfg(mapping)  # type: ignore[no-untyped-call]
    found = Catalog()
    for file, line, message, _, _ in extract_from_dir(FOLDER.parents[1], methods, options):
        found.add(message, locations=[(file, line)])
    return found


def read(code: str) -> Catalog:
    path = FOLDER / f"{code}.po"
    if not path.exists():
        return Catalog(
            code.replace("-", "_"),
            project="Astragal",
            header_comment="",
            fuzzy=False,
            version="-",
            msgid_bugs_address="-",
            last_translator="-",
            language_team="-",
            revision_date=datetime.now(UTC),
        )
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def write(code: str, catalogue: Catalog) -> None:
    for message in catalogue:
        # Babel guesses at formats, and would take `95% of` for one.
        message.flags -= {"python-format", "python-brace-format"}
    with (FOLDER / f"{code}.po").open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
    with (FOLDER / f"{code}.mo").open("wb") as file:
        write_mo(file, catalogue)


def main(codes: list[str]) -> None:
    source = extracted()
    for code in codes or sorted(path.stem for path in FOLDER.glob("*.po")):
        catalogue = read(code)
        catalogue.update(source, no_fuzzy_matching=True, update_creation_date=False)
        write(code, catalogue)
        lacking = [each for each in catalogue if each.id and not (each.string and all(each.string))]
        print(f"{code}: {len(lacking)} of {len(catalogue)} messages are still to be translated")


if __name__ == "__main__":
    main(sys.argv[1:])
