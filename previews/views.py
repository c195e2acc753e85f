"""`/api/files/preview` and `/api/files/thumbnail`. Whatever goes wrong is JSON, before any byte of a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.pdf.pages import DEFAULT_WIDTH, MAX_WIDTH, MIN_WIDTH, NoSuchPage
from artifacts.http.errors import ApiError, responses
from artifacts.http.files import file_response
from artifacts.http.lookup import FileQuery, requested_artifact, validated
from artifacts.models import Artifact
from previews.conversions import NotConverted, as_it_is, converted
from previews.errors import STATUS
from previews.kinds import can_preview, needs_pdf
from previews.thumbnails import thumbnail

RETRY_AFTER_SECONDS = 5
PAGE_COUNT_HEADER = "X-Page-Count"
MAX_PAGE = 1_000_000
_ERRORS = (404, 409, 416, *STATUS.values())


@contextmanager
def as_api_errors() -> Iterator[None]:
    """For every view that looks inside a document."""
    try:
        yield
    except DocumentError as error:
        wait = RETRY_AFTER_SECONDS if error.problem is Problem.BUSY else None
        raise ApiError(STATUS[error.problem], error.problem.value, error.message, retry_after=wait) from error
    except NoSuchPage as error:
        raise ApiError(404, "no_such_page", str(error)) from error
    except NotConverted as error:
        raise ApiError(409, "not_converted", "The file has not been converted yet.") from error


class PreviewQuery(FileQuery):
    convert = serializers.BooleanField(
        default=True, help_text="If false, a file that has yet to be converted is a 409, and stays as it is."
    )


class ThumbnailQuery(PreviewQuery):
    page = serializers.IntegerField(default=1, min_value=1, max_value=MAX_PAGE)
    width = serializers.IntegerField(default=DEFAULT_WIDTH, min_value=MIN_WIDTH, max_value=MAX_WIDTH)


def _previewable(request: Request) -> Artifact:
    artifact = requested_artifact(request)
    if artifact.pruned_at is not None:
        raise ApiError(404, "pruned", f"The file was pruned on {artifact.pruned_at:%Y-%m-%d}.")
    if not can_preview(artifact.format):
        raise DocumentError(
            Problem.UNSUPPORTED_TYPE, "Only office files, PDFs, raster images, txt and md have previews."
        )
    return artifact


class PreviewView(APIView):
    @extend_schema(
        operation_id="files_preview",
        parameters=[PreviewQuery],
        responses=responses(
            {(200, "*/*"): OpenApiTypes.BINARY, (206, "*/*"): OpenApiTypes.BINARY, 304: None}, *_ERRORS
        ),
    )
    def get(self, request: Request) -> HttpResponseBase:
        """A PDF or an image that browsers show as it is, and any other file as a PDF. Waits for the conversion."""
        query = validated(PreviewQuery, request.query_params)
        with as_api_errors():
            artifact = _previewable(request)
            is_made = needs_pdf(artifact)
            _, stream = converted(artifact, convert=query["convert"]) if is_made else as_it_is(artifact)
        name = artifact.display_name
        shown = f"{PurePath(name).stem}.pdf" if is_made else name
        response = file_response(request, stream, shown, inline=True)
        response["X-Frame-Options"] = "SAMEORIGIN"
        return response


class ThumbnailView(APIView):
    @extend_schema(
        operation_id="files_thumbnail",
        parameters=[
            ThumbnailQuery,
            OpenApiParameter(PAGE_COUNT_HEADER, int, OpenApiParameter.HEADER, response=[200, 206, 304]),
        ],
        responses=responses(
            {(200, "image/png"): OpenApiTypes.BINARY, (206, "image/png"): OpenApiTypes.BINARY, 304: None},
            *_ERRORS,
        ),
    )
    def get(self, request: Request) -> HttpResponseBase:
        """One page of the preview as a PNG. An image is never enlarged, and only a TIFF has several pages."""
        query = validated(ThumbnailQuery, request.query_params)
        with as_api_errors():
            artifact = _previewable(request)
            drawn = thumbnail(artifact, query["page"], query["width"], convert=query["convert"])
        name = f"{PurePath(artifact.display_name).stem}-{query['page']}.png"
        response = file_response(request, drawn.png, name, inline=True)
        response[PAGE_COUNT_HEADER] = drawn.page_count
        return response
