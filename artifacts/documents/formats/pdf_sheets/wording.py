"""What a workbook says of itself, in the document's language: it travels without the findings."""

from typing import NamedTuple

from artifacts.documents.content.language import Language


class Wording(NamedTuple):
    other_text: str
    page: str
    from_ocr: str
    doubtful: str
    product: str
    balance: str
    total: str


ENGLISH = Wording(
    "Other text",
    "Page",
    "Read from a picture by OCR. Check it against the original, above all any yellow cell.",
    "OCR may have misread this.",
    "Quantity times price is {}; one of the three may be misread.",
    "The balance before it and the amounts make {}; one of them may be misread.",
    "The figures above it make {}; one of them, or this, may be misread or missing.",
)
_BY_TAG = {
    "zh-TW": Wording(
        "其他文字",
        "頁",
        "本表由 OCR 從影像辨識而來，請與原件核對，尤其是黃色的儲存格。",
        "OCR 可能辨識有誤。",
        "數量乘以單價為 {}，三者之一可能辨識有誤。",
        "依前一筆餘額與金額計算為 {}，其中可能有辨識錯誤。",
        "上方數字合計為 {}，其中可能有辨識錯誤或遺漏。",
    ),
    "zh-CN": Wording(
        "其他文字",
        "页",
        "本表由 OCR 从图像识别而来，请与原件核对，尤其是黄色的单元格。",
        "OCR 可能识别有误。",
        "数量乘以单价为 {}，三者之一可能识别有误。",
        "按上一笔余额与金额计算为 {}，其中可能有识别错误。",
        "上方数字合计为 {}，其中可能有识别错误或遗漏。",
    ),
    "ja-JP": Wording(
        "その他のテキスト",
        "ページ",
        "画像から OCR で読み取った表です。特に黄色のセルは原本と照合してください。",
        "OCR の読み誤りの可能性があります。",
        "数量×単価は {} です。いずれかが読み誤りの可能性があります。",
        "直前の残高と金額から計算すると {} です。読み誤りの可能性があります。",
        "上の数値の合計は {} です。読み誤りや読み落としの可能性があります。",
    ),
}


def wording_of(language: Language) -> Wording:
    return _BY_TAG.get(language.tag, ENGLISH)
