"""Webhooks, from bytes to messages."""

import json
from dataclasses import replace

import pytest

from delivery.channels.incoming import Bounce, Malformed, Unsigned, Webhook
from delivery.channels.protocol import Verdict
from tests.platforms.driving import all_but, only, receive, secrets, send_file, transport
from tests.platforms.server import Loopback
from tests.platforms.standin import Hook

with_webhooks = all_but("discord")


def heard(platform, event):
    return receive(platform, platform.sign(event)).messages


@with_webhooks
def test_a_message_tells_who_wrote_what_and_where(platform):
    text = "幫我加總 <b> & @everyone 😀"
    (message,) = heard(platform, platform.message(text, thread=platform.thread))
    message = transport(platform).named(message)
    assert (message.chat, message.thread, message.text) == (platform.chat, platform.thread, text)
    assert (message.sender, message.sender_name) == (platform.sender, "美玲")
    assert message.chat_name == ("美玲" if platform.kind == "whatsapp" else "業務部")


@with_webhooks
def test_a_file_keeps_its_name_and_its_caption(platform):
    messages = heard(platform, platform.message("請看", [("合約.pdf", b"%PDF")]))
    assert [file.name for message in messages for file in message.attachments] == ["合約.pdf"]
    assert "".join(message.text for message in messages) == "請看"


@with_webhooks
def test_a_message_is_kept_when_its_names_cannot_be_looked_up(platform):
    (message,) = heard(platform, platform.message("hello"))
    with Loopback() as gone:
        pass
    assert transport(platform, base_url=gone.url).named(message) == message


@with_webhooks
def test_the_same_event_has_the_same_id_and_the_same_words_twice_have_two(platform):
    event = platform.message("ok")
    ids = [heard(platform, each)[0].id for each in (event, event, platform.message("ok"))]
    assert ids[0] == ids[1] != ids[2]


@with_webhooks
def test_the_bots_own_message_is_ignored(platform):
    assert heard(platform, platform.message("done", [("a.pdf", b"%PDF")], bot=True)) == ()


@with_webhooks
def test_a_webhook_signed_with_another_secret_is_refused(platform):
    with pytest.raises(Unsigned):
        receive(platform, platform.webhook("hi"), **dict.fromkeys(secrets(platform, required=False), "other"))


@with_webhooks
@pytest.mark.parametrize("value", [None, "", "é密"])
def test_a_missing_or_garbled_signature_is_refused(platform, value):
    hook = platform.webhook("hi")
    with pytest.raises(Unsigned):
        receive(platform, replace(hook, headers={} if value is None else dict.fromkeys(hook.headers, value)))


@only("slack", "line", "whatsapp", "feishu")
def test_a_body_changed_after_signing_is_refused(platform):
    hook = platform.webhook("hi")
    with pytest.raises(Unsigned):
        receive(platform, replace(hook, body=hook.body + b" "))


@with_webhooks
def test_with_no_secret_set_nothing_is_accepted(platform):
    platform.config |= dict.fromkeys(secrets(platform, required=False), "")
    with pytest.raises(Unsigned):
        receive(platform, platform.webhook("hi"))


@only("discord")
def test_discord_accepts_no_webhook(platform):
    with pytest.raises(Unsigned):
        receive(platform, Hook(b"{}", {}))


@only("telegram", "slack", "line", "whatsapp")
@pytest.mark.parametrize("event", [[], "text", None, 7])
def test_a_signed_body_of_the_wrong_shape_is_malformed(platform, event):
    with pytest.raises(Malformed):
        heard(platform, event)


@only("telegram")
def test_telegram_takes_the_largest_photo_names_a_nameless_file_and_knows_a_reply_from_a_topic(platform):
    event = platform.message()
    event["message"] |= {
        "message_thread_id": 5,
        "document": {"file_id": "d", "mime_type": "application/pdf"},
        "photo": [{"file_id": "small"}, {"file_id": "large"}],
    }
    (message,) = heard(platform, event)
    assert [(file.name, file.ref) for file in message.attachments] == [
        ("file.pdf", "d"),
        ("photo.jpg", "large"),
    ]
    assert message.thread == ""
    assert heard(platform, {"update_id": 1, "edited_message": event["message"]}) == ()


@only("telegram")
def test_an_anonymous_admin_is_known_by_the_group_and_a_linked_channels_post_is_ignored(platform):
    event = platform.message("請看", sender="1087968824", bot=True)
    event["message"]["sender_chat"] = event["message"]["chat"]
    (message,) = heard(platform, event)
    assert (message.sender, message.sender_name, message.text) == (platform.chat, "業務部", "請看")
    event["message"]["is_automatic_forward"] = True
    assert heard(platform, event) == ()


@only("line")
def test_someone_whom_line_does_not_name_is_known_by_the_group(platform):
    event = platform.message("請看")
    del event["events"][0]["source"]["userId"]
    message = transport(platform).named(*heard(platform, event))
    assert (message.sender, message.sender_name, message.chat_name) == (platform.chat, "", "業務部")


@only("slack")
def test_slack_gets_its_challenge_back(platform):
    hook = platform.sign({"type": "url_verification", "challenge": "abc"})
    assert receive(platform, hook).answer == {"challenge": "abc"}


@only("slack")
def test_slacks_signature_expires_after_five_minutes(platform):
    assert receive(platform, platform.sign(platform.message("hi"), age=200)).messages
    with pytest.raises(Unsigned):
        receive(platform, platform.sign(platform.message("hi"), age=302))


@only("slack")
def test_a_slack_mention_is_one_message_in_plain_words_and_an_edit_is_none(platform):
    event = platform.message()
    event["event"]["text"] = (
        "<@U0BOT> see <https://a.example/?x=1&amp;y|this>, <mailto:a@b.example|a@b.example>"
    )
    (first,) = heard(platform, event)
    event["event"]["type"] = "app_mention"
    assert heard(platform, event | {"event_id": "EvOther"}) == (first,)
    assert first.text == "see this (https://a.example/?x=1&y), a@b.example"
    event["event"]["subtype"] = "message_changed"
    assert heard(platform, event) == ()


@only("slack")
def test_a_slack_mention_that_comes_without_its_file_does_not_hide_the_message_that_has_it(platform):
    event = platform.message("see this", [("a.pdf", b"%PDF")])
    (whole,) = heard(platform, event)
    event["event"] |= {"type": "app_mention", "files": []}
    assert heard(platform, event)[0].id != whole.id


@only("slack")
def test_a_slack_file_known_only_by_its_id_is_looked_up(platform):
    event = platform.message("", [("合約.pdf", b"%PDF")])
    (whole,) = heard(platform, event)
    event["event"]["files"] = [{"id": event["event"]["files"][0]["id"], "file_access": "check_file_info"}]
    (message,) = heard(platform, event)
    assert transport(platform).named(message).attachments == whole.attachments


@only("line")
def test_line_events_that_are_not_for_us_to_answer_are_ignored(platform):
    event = platform.message("hi")
    event["events"] = [event["events"][0] | {"mode": "standby"}, {"type": "follow"}]
    assert heard(platform, event) == ()


@only("whatsapp")
def test_whatsapp_gets_its_challenge_back_only_with_the_right_token(platform):
    def handshake(token):
        query = {"hub.mode": "subscribe", "hub.verify_token": token, "hub.challenge": "1158"}
        return transport(platform).receive(Webhook(b"", {}, "GET", query))

    assert handshake(platform.config["verify_token"]).answer == "1158"
    with pytest.raises(Unsigned):
        handshake("other")


@only("whatsapp")
def test_whatsapps_later_failure_names_the_receipt(platform):
    receipt = send_file(platform)
    assert receive(platform, platform.status(0, "delivered")).bounces == ()
    bounce = Bounce(receipt, Verdict.GIVE_UP, "Re-engagement message")
    assert receive(platform, platform.status(0)).bounces == (bounce,)


@only("whatsapp")
def test_a_message_to_another_number_of_the_same_app_is_ignored(platform):
    assert receive(platform, platform.webhook("hi"), phone_number_id="999").messages == ()


@only("whatsapp")
def test_someone_who_hides_their_number_is_known_by_their_id(platform):
    (message,) = heard(platform, platform.message("hi", chat=platform.chats[2]))
    assert (message.chat, message.sender, message.sender_name) == (*[platform.chats[2]] * 2, "美玲")


@only("feishu")
@pytest.mark.parametrize("key", ["", "a key"])
def test_feishu_gets_its_unsigned_challenge_back_only_with_the_right_token(platform, key):
    platform.config["encrypt_key"] = key
    event = {"type": "url_verification", "challenge": "abc", "token": platform.config["verification_token"]}
    hook = replace(platform.sign(event), headers={})
    assert receive(platform, hook).answer == {"challenge": "abc"}
    with pytest.raises(Unsigned):
        receive(platform, hook, verification_token="other")


@only("feishu")
def test_with_an_encrypt_key_feishu_accepts_nothing_in_the_clear(platform):
    for body in (json.dumps(platform.message("hi")).encode(), b'{"encrypt": "AAAA"}', b"\xff"):
        with pytest.raises(Unsigned):
            receive(platform, Hook(body, {}))


@only("feishu")
def test_feishus_rich_text_and_mentions_become_words_and_a_new_topic_is_its_own_thread(platform):
    event = platform.message()
    row = [{"tag": "text", "text": "@_user_1 看"}, {"tag": "a", "text": "這", "href": "https://a.example"}]
    event["event"]["message"] |= {
        "message_type": "post",
        "thread_id": "omt_new",
        "mentions": [{"key": "@_user_1", "name": "助理"}],
        "content": json.dumps({"title": "標題", "content": [row, [{"tag": "img", "image_key": "img_1"}]]}),
    }
    (message,) = heard(platform, event)
    assert message.text == "標題\n@助理 看這 (https://a.example)"
    assert message.thread == message.id
    assert [file.ref for file in message.attachments] == [f"{message.id}/resources/img_1?type=image"]
