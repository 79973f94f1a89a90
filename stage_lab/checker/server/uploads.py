"""How much one request may bring."""

from fastapi.concurrency import run_in_threadpool

from stage_lab.documents.document import Document
from stage_lab.documents.readers import read_document
from stage_lab.documents.unreadable import UnreadableFile

MAX_CHARACTERS = 300_000
MAX_TEXT_BYTES = 2 * 2**20
MAX_FILE_BYTES = 50 * 2**20


async def read_upload(data: bytes, name: str, whole_page: bool = False) -> Document:
    document = await run_in_threadpool(
        read_document, data, name, whole_page, max_text_bytes=MAX_TEXT_BYTES
    )
    refuse_if_too_long(document.prose, name)
    return document


def refuse_if_too_long(text: str, name: str = "Text") -> None:
    if len(text) > MAX_CHARACTERS:
        raise UnreadableFile(name, "too_long_for_page", characters=MAX_CHARACTERS)
