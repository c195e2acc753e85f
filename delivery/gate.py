"""Whether a reply without a marker talks about a document. A heuristic for the sweep, never a security decision."""

import re
import unicodedata

_LATIN = "docx?|xlsx?|pptx?|pdfs?|csvs?|odt|ods|odp|word|excel|powerpoint|spreadsheets?|workbooks?"
_TRADITIONAL = "檔案|簡報|報表|文件|文檔|報告|試算表|投影片|附件|附檔|活頁簿"
_SIMPLIFIED = "档案|简报|报表|文档|报告|表格|幻灯片|演示文稿|工作簿"
_JAPANESE = (
    "ファイル|資料|文書|書類|添付|スライド|プレゼン|エクセル|パワーポイント|パワポ|レポート|スプレッドシート"
)
_WORD_IN_KANA = "(?<![ァ-ヶー])ワード"  # Not the end of パスワード or キーワード.
# Not \b: Chinese and Japanese put no space before "Excel".
_GATE = re.compile(
    f"(?<![a-z])(?:{_LATIN})(?![a-z])|{_TRADITIONAL}|{_SIMPLIFIED}|(?<!プロ)(?:{_JAPANESE})|{_WORD_IN_KANA}"
)


def mentions_document(text: str) -> bool:
    return _GATE.search(unicodedata.normalize("NFKC", text).lower()) is not None
