"""Protects specimens, and opens results, with other code than the engine's wherever there is any."""

import io
from pathlib import Path

import msoffcrypto
from msoffcrypto.method.ecma376_agile import ECMA376Agile
from pypdf import PdfReader, PdfWriter
from pypdf.constants import UserAccessPermissions

from tests.specimens import pdf, pdf_text

PRINTING = UserAccessPermissions.PRINT


def locked_pdf(name, *texts, user="0042", owner="the owner's", algorithm="AES-128"):
    writer = PdfWriter(clone_from=pdf(name, *map(pdf_text, texts)))
    writer.encrypt(user, owner, permissions_flag=PRINTING, algorithm=algorithm)
    writer.write(name)
    return name


def locked_office(path, password="0042", rounds=10):
    plain = io.BytesIO(Path(path).read_bytes())
    Path(path).write_bytes(ECMA376Agile.encrypt(password, plain, spin_count=rounds))
    return path


def opened_pdf(file, password):
    reader = PdfReader(file)
    assert reader.is_encrypted
    assert not password or not reader.decrypt("")
    assert reader.decrypt(password)
    return reader


def pdf_words(file, password):
    return [page.extract_text().strip() for page in opened_pdf(file, password).pages]


def opened_office(name, password):
    """The path of a plain copy."""
    plain = Path(name).with_name(f"plain-{Path(name).name}")
    file = msoffcrypto.OfficeFile(io.BytesIO(Path(name).read_bytes()))
    file.load_key(password=password, verify_password=True)
    with plain.open("wb") as stream:
        file.decrypt(stream)
    return plain
