import random
import subprocess
import sys
from decimal import Decimal

import pytest

from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.content.templates.needs import needs
from artifacts.documents.content.written_numbers import WrittenNumber
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report

VALUES = {
    "items": [
        {"name": "Desk", "kind": "b", "qty": "2", "price": "1,200", "amount": "2,400", "note": "oak"},
        {"name": "Clip", "kind": "a", "qty": 3, "price": WrittenNumber("0.10"), "amount": 0.3},
    ],
    "customer": {"name": "Acme", "vip": "FALSE"},
    "tags": ["x", "y"],
    "unit price": 1234.5,
    "order-no": "a-1",
    "a.b": "flat",
    "單價（元）": 5,
    "Total": 1500,
    "tax": 75,
    "day": "2026-03-09",
    "nothing": None,
    "code": "{{tax}} {% if x %}",
}


def filled(text, **values):
    return Filling(VALUES | values).text(text)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("{{ total }} {{Customer.Name}} {{a.b}} {{items[1].name}}", "1500 Acme flat Clip"),
        ("{{unit price | money}} {{order-no | upper}} {{total-tax|money}}", "1,234.50 A-1 1,425.00"),
        ("{{tax-1}} {{total-tax}} {{total - tax}}", "{{tax-1}} {{total-tax}} 1425"),
        ("{{單價（元）｜money（“JPY”）}} {{ tax | money: ’USD’ }}", "¥5 $75.00"),
        ("{{ items | sum(attribute='amount') }} {{ items.amount | sum }}", "2400.3 2400.3"),
        ("{{ (items.qty * items.price) | sum }} {{ items.qty * items.price | sum }}", "2400.30 2400.30"),
        ("{{ items | selectattr('qty', 'gt', 2) | map(attribute='name') | join('、') }}", "Clip"),
        ("{% for k, g in items | groupby('kind') %}{{k}}={{g.qty|sum}};{% endfor %}", "a=3;b=2;"),
        ('{{ "2" * 3 }} {{ "1" + "2" }} {{ 0.1 + 0.2 }} {{ "No. " + tax }} {{ 1 ~ 2 }}', "6 3 0.3 No. 75 12"),
        (
            "{{ 2.5 | round }} {{ -2.5 | round }} {{ 1.005 | round(2) }} {{ (100 / 3 * 3) | floor }}",
            "3 -3 1.01 100",
        ),
        ("{{ total * 0.05 }} {{ total * 1.05 | money('TWD') }} {{ -0.001 | number(2) }}", "75 NT$1,575 0.00"),
        ("{{ '%.2f' | format(2.675) }} {{ '{:,.0f}'.format(1234.5) }} {{ '%03d' % 7 }}", "2.68 1,235 007"),
        (
            "{{ 0.125 | percent }} {{ '5%' | percent(1) }} {{ -5 | number('#,##0.00;(#,##0.00)') }}",
            "12.5% 5.0% (5.00)",
        ),
        ("{{ 100 | money }} {{ 0.5 | money }}", "100.00 0.50"),
        ("{{ day | date('%-d %B %Y') }}, {{ day | date('YYYY/MM/DD ddd') }}", "9 March 2026, 2026/03/09 Mon"),
        ("{{ '2026-03-09T14:05' | date('yyyy-mm-dd hh:mm') }}", "2026-03-09 14:05"),
        (
            "{{ day | 民國 }} 中華民國{{ day | roc }} {{ day | roc('yyy.MM.dd') }}",
            "民國115年3月9日 中華民國115年3月9日 115.03.09",
        ),
        (
            "{{ '2019-05-01' | reiwa }} {{ '2019-04-30' | date('令和e年M月d日(aaa)') }}",
            "令和元年5月1日 平成31年4月30日(火)",
        ),
        ("{{ day | add_days(30) }} {{ '2026-01-31' | add_months(1) }}", "2026-04-08 2026-02-28"),
        (
            "新臺幣{{ total | 大寫 }}元整 金{{ 12000 | daiji }}円也 {{ 20300 | 大写 }}",
            "新臺幣壹仟伍佰元整 金壱萬弐千円也 贰万零叁佰元整",
        ),
        ("{{ 1200034.5 | words }}", "One million two hundred thousand thirty-four and 50/100"),
        ("{% if customer.vip %}A{% elif total ≥ '1,000' %}B{% else %}C{% endif %}", "B"),
        (
            "{% for i in items if i.note %}{{ loop.index }}/{{ loop.length }} {{ i.name }}{% endfor %}",
            "1/1 Desk",
        ),
        ("{% set net = total - tax %}{{ net }} {{ absent | default('-') }} {{ nothing or '-' }}", "1425 - -"),
        ("{{ code }}", "{{tax}} {% if x %}"),
        (
            "{% if later %}{{tax}}{% endif %} {{ later | money }}",
            "{% if later %}75{% endif %} {{ later | money }}",
        ),
        (
            "{% for tax in later %}{{tax}} {{total}}{% endfor %}",
            "{% for tax in later %}{{tax}} 1500{% endfor %}",
        ),
        (
            "{{ sign here! }} {{total (with tax)}} {% load static %}",
            "{{ sign here! }} {{total (with tax)}} {% load static %}",
        ),
        (
            "{% set r = 0.05 %}{{ total * r }} {{ '40000' * '0.0517' }} {{ '1.50' * '1.00' }}",
            "75.00 2068 1.50",
        ),
        ("{{ 1.5 | 大寫 }} {{ 1.5 | round }} {{ 1.5 * 1 }}", "壹元伍角 2 1.5"),
        ("{{ 1234 | round(-3) }} {{ 1234 | 大寫 }}", "1000 壹仟貳佰參拾肆元整"),
        ("{% set r = 2 %}{{ later * r }} {{ tax }}", "{% set r = 2 %}{{ later * r }} 75"),
        ("{% if '-' %}A{% else %}B{% endif %} {{ day | date(era='roc') }}", "B 民國115年3月9日"),
        ("{{ ['$1', 'NT$2', 3] | sum | money('TWD') }} {{ '€2' * 35 | money('TWD') }}", "NT$6 NT$70"),
    ],
)
def test_a_tag_comes_to_what_its_writer_means(text, shown):
    assert filled(text) == shown


@pytest.mark.parametrize(
    ("amount", "words"),
    [
        (0, "零元整"),
        (10, "壹拾元整"),
        (1005, "壹仟零伍元整"),
        (100_500, "壹拾萬零伍佰元整"),
        (107_000, "壹拾萬柒仟元整"),
        (100_000_001, "壹億零壹元整"),
        (100_001_000, "壹億零壹仟元整"),
        ("16,409.02", "壹萬陸仟肆佰零玖元零貳分"),
        (0.5, "伍角"),
        (-1.995, "負貳元整"),
    ],
)
def test_an_amount_in_capitals_has_one_zero_for_each_gap(amount, words):
    assert filled("{{ x | 大寫 }}", x=amount) == words


def test_a_sum_of_figures_that_came_as_text_is_exact():
    chance = random.Random(1)
    amounts = [Decimal(chance.randrange(-(10**9), 10**9)).scaleb(-2) for _ in range(500)]
    assert filled("{{ x | sum }}", x=[f"{each:,}" for each in amounts]) == str(sum(amounts))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{{ 9**9**9 }}", "more than 30 digits"),
        ("{{ 9**(9**9) }}", "more than 30 digits"),
        ("{{ 'x' * 10**10 }}", '"x" is not a number'),
        ("{{ 'x' | center(10**9) }}", "at most 1,000"),
        ("{{ '%999999999d' % 1 }}", "is not a format"),
        ("{{ range(10**6) | sum }}", "at most 10,000"),
        ("{% for a in range(999) %}{% for b in range(999) %}{% endfor %}{% endfor %}", "steps"),
        (
            "{% set a = 'x' | center(1000) %}{{ a | replace(' ', a) | replace(' ', a) }}",
            "1,000,000 characters",
        ),
        ("{{ code | attr('x') }}", 'no filter or function "attr"'),
        ("{{ items.0.__class__.__mro__ }}", "only the data's own names"),
        ("{{ ['€10', '¥300'] | sum }}", "mixes the currencies € and ¥"),
        ("{{ ['€10', '€3'] | sum | money('USD') }}", "mixes the currencies € and USD"),
        ("{{ 'NT$300' | usd }}", "mixes the currencies"),
        ("{{ '300円' + 1 - 'US$2' }}", "mixes the currencies"),
        ("{{ total | mony }}", "there are money, number"),
        ("{{ total | money(1, 2, 3) }}", "money takes currency, decimals"),
        ("{{ items.name | sum }}", '"Desk" is not a number'),
        ("{{ items | sum(attribute='cost') }}", 'no field "cost"'),
        ("{{ total / 0 }}", "divides by zero"),
        ("{{ '02' + '1234' }}", "~ joins texts"),
        ("{{ '03/04/2026' | date }}", "could be several"),
        ("{{ customer }}", "with the fields name, vip"),
        ("{% if total %}", "has no {% endif %}"),
        ("{% for i in items %}{% endif %}", "needs its {% endfor %}"),
        ("{% for i in total %}{% endfor %}", "is not a list"),
    ],
)
def test_what_cannot_be_worked_out_or_is_past_a_limit_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError) as raised:
        filled(text)
    assert cause in str(raised.value)


def test_a_null_is_left_empty_and_told_of():
    filling, report = Filling({"a": None, "rows": [{"n": 1}, {"n": ""}]}), Report()
    assert filling.text("[{{ a | money }}] {{ rows.n | sum }}") == "[] 1"
    filling.account(report)
    assert [each.code for each in report.findings] == ["empty_value"]
    assert "a, rows.n" in report.findings[0].message


def test_a_template_says_what_it_needs():
    texts = [
        "{{ first name }} {{ logo | image }} {% if note is defined %}{{ note }}{% endif %}",
        "{% for line in lines %}{{ loop.index }} {{ line.price | money }}{% endfor %} {{ to.city }}",
    ]
    assert list(map(str, needs(texts))) == [
        "first name",
        "logo (picture)",
        "note (optional)",
        "lines (list: price (number))",
        "to (list or object: city)",
    ]


def test_plain_names_do_not_load_jinja():
    code = (
        "import sys; from artifacts.documents.content.templates.filling import Filling;"
        "print(Filling({'a b': 1, 'c': {'d': 2}}).text('{{a b}}{{c.d}}{{e-f}}'), 'jinja2' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "12{{e-f}} False\n"
