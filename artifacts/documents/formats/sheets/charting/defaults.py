"""States what a chart leaves unsaid. XlsxWriter counts on Excel 2007's defaults, and later files have others."""

from artifacts.documents.formats.ooxml.chart_pen import LABEL_PARTS
from artifacts.documents.formats.validity.charts import ORDERS
from artifacts.documents.formats.validity.order import places_in
from artifacts.documents.package.elements import Element, child, find, local

_AXIS = {"delete": "0", "majorTickMark": "out", "minorTickMark": "none"}
_UNSAID = {
    "chartSpace": {"roundedCorners": "0"},
    "chartSpace/chart": {"autoTitleDeleted": "0", "plotVisOnly": "0", "dispBlanksAs": "gap"},
    "dLbls": {f"show{name}": "0" for name in LABEL_PARTS},
    "catAx": _AXIS | {"noMultiLvlLbl": "0"},
    "valAx": _AXIS,
    "dateAx": _AXIS,
    "barChart/ser": {"invertIfNegative": "0"},
    "lineChart/ser": {"smooth": "0"},
    "scatterChart/ser": {"smooth": "0"},
    **{name: {"overlay": "0"} for name in ("title", "legend")},
    **{f"{kind}Chart": {"varyColors": "0"} for kind in ("area", "bar", "line", "scatter")},
}


def state_defaults(root: Element) -> None:
    for element in list(root.iter(*{"{*}" + key.rpartition("/")[2] for key in _UNSAID})):
        parent, name = element.getparent(), local(element)
        key = name if name in _UNSAID or parent is None else f"{local(parent)}/{name}"
        if (
            key not in _UNSAID
            or key not in ORDERS
            or (name == "dLbls" and find(element, "delete") is not None)
        ):
            continue
        places = places_in(ORDERS[key])
        for setting, value in _UNSAID[key].items():
            if find(element, setting) is None:
                earlier = (
                    n
                    for n, each in enumerate(element, 1)
                    if places.get(local(each), len(places)) < places[setting]
                )
                child(element, setting, max(earlier, default=0), val=value)
