import pytest

from delivery.outbound.sweep_trigger import mentions_document


@pytest.mark.parametrize(
    "text",
    [
        "I have attached the report.",
        "Your slides are ready.",
        "Please find the invoice enclosed.",
        "The quotation is below.",
        "I've drafted the contracts.",
        "The deck has twelve pages.",
        "See attachment.",
        "Here's your quote.",
        "I put together a summary for you.",
        "The minutes of Monday's meeting are done.",
        "Your pay slip for May.",
        "報價單做好了",
        "請查收合約",
        "發票已開立",
        "會議記錄如附",
        "名單整理好了",
        "报价单已发送",
        "这是您的对账单",
        "合同请过目",
        "周报写好了",
        "請求書をお送りします",
        "お見積もりです",
        "契約書を同封しました",
        "議事録です",
        "名簿をまとめました",
    ],
)
def test_talk_of_a_document_opens_the_gate(text):
    assert mentions_document(text)


@pytest.mark.parametrize(
    "text",
    [
        "Hello! How can I help you today?",
        "Thanks, you're welcome. I'm ready when you are.",
        "I'll be ready in five minutes.",
        "What's your plan for the weekend?",
        "Your profile was updated.",
        "He reportedly fell asleep on the sliding seat.",
        "Done.",
        "您好，請問有什麼可以幫您的嗎？",
        "好的，沒問題，謝謝！",
        "今天天气很好，周末有什么计划？",
        "こんにちは。ご用件をどうぞ。",
        "プレゼントをありがとうございます",
        "プロファイルとキーワードを更新しました",
    ],
)
def test_small_talk_does_not(text):
    assert not mentions_document(text)
