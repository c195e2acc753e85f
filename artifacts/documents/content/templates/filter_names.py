"""The filters, and the other names by which a template may call them."""

from artifacts.documents.errors import InputError

# These make a text of a number or a date.
_FORMATS = {
    "money": "currency format_currency format_money money_format amount 金額 金额 貨幣 通貨",
    "number": "num format_number number_format numberformat format_decimal decimal decimals comma commas intcomma "
    "thousands floatformat fixed 千分位 桁区切り",
    "percent": "percentage pct format_percent 百分比",
    "date": "format_date date_format dateformat strftime datetime format_datetime datetimeformat 日期 日付",
    "roc": "roc_date rocdate minguo minguo_date date_roc date_minguo taiwan_date tw_date 民國 民国",
    "wareki": "reiwa reiwa_date japanese_date japanese_era ja_date date_reiwa date_wareki jp_date "
    "jp_era era era_date 令和 和暦",
    "大寫": "daxie capital capitals chinese chinese_amount chinese_money chinese_upper chinese_capital chinese_number "
    "zh_upper upper_zh zh_capital chinese_capitals chinese_uppercase chinese_financial financial tw_upper "
    "chinese_numerals zh_amount tw_amount capital_amount upper_amount 中文大寫 國字大寫 大寫金額 金額大寫",
    "大写": "daxie_cn rmb rmb_upper cn_amount cn_money cn_upper 中文大写 大写金额 人民币大写",
    "大字": "daiji japanese_amount jp_amount kanji_amount",
    "words": "in_words amount_words amount_in_words spell spellout num2words",
    "usd": "dollars",
    "twd": "ntd",
    "jpy": "yen",
    "eur": "euro",
}
# These take a whole list, so naming a list before them repeats nothing.
_OF_LISTS = {
    "sum": "total",
    "average": "avg mean",
    "length": "count len size",
    "items": "dictsort",
    **dict.fromkeys(("min", "max", "join", "first", "last", "list", "map", "sort", "reverse", "unique"), ""),
    **dict.fromkeys(
        ("select", "reject", "selectattr", "rejectattr", "groupby", "batch", "keys", "values"), ""
    ),
}
_OTHERS = {
    "default": "d",
    "image": "img picture photo 圖片 图片 画像",
    "upper": "upcase uppercase",
    "lower": "downcase lowercase",
    "trim": "strip",
    "string": "str text safe e escape nl2br linebreaks linebreaksbr",
    "zfill": "pad zeropad",
    "today": "now",
    "yesno": "yes_no",
    "checkbox": "check",
    **dict.fromkeys(("round", "floor", "ceil", "int", "float", "abs", "format", "range", "split"), ""),
    **dict.fromkeys(("title", "capitalize", "replace", "truncate", "center", "startswith", "endswith"), ""),
    **dict.fromkeys(("add_days", "add_months"), ""),
}
FORMATS, LIST_FILTERS = frozenset(_FORMATS), frozenset(_OF_LISTS)
_ALL = _FORMATS | _OF_LISTS | _OTHERS
_NAMES = {spelling: name for name, others in _ALL.items() for spelling in (name, *others.split())}


def filter_name(typed: str) -> str:
    if name := _NAMES.get(typed.lower()):
        return name
    raise InputError(f'there is no filter or function "{typed}"; there are {", ".join(_ALL)}')
