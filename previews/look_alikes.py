"""Characters that OCR gives in their Simplified or Japanese form, a stroke away from the Traditional one."""

_PAIRS = (
    "内內 説說 税稅 脱脫 悦悅 鋭銳 兑兌 閲閱 户戶 戸戶 温溫 黄黃 横橫 緑綠 録錄 禄祿 剥剝 縁緣 産產 顔顏 彦彥 "
    "歳歲 歩步 毎每 値值 眞真 吴吳 呉吳 娱娛 娯娛 吕呂 宫宮 姉姊 絶絕 虚虛 奥奧 粤粵 状狀 将將 奨獎 装裝 "
    "壮壯 荘莊 寝寢 参參 争爭 净淨 凈淨 浄淨 静靜 没沒 别別 换換 唤喚 摇搖 揺搖 遥遙 厨廚 厦廈 厢廂 厠廁 歴歷 "
    "暦曆 徳德 徴徵 寛寬 衞衛 汚污 郷鄉 査查 况況 决決 冲沖 减減 凉涼 册冊 両兩 満滿 黒黑 増增 巻卷 圏圈 晩晚 "
    "抜拔 掲揭 渉涉 涙淚 戻戾 頼賴 瀬瀨 薫薰 鶏雞 麺麵 麪麵 爲為 衆眾 裏裡 綫線 啓啟 羣群 峯峰 鈎鉤 匀勻 毁毀 "
    "抛拋 刹剎 弃棄 秃禿 卧臥 叙敘 丢丟 强強 带帶 帯帶 恵惠 悪惡 亜亞 来來 乗乘 剰剩 収收 効效 隣鄰 舗舖 稲稻 "
    "験驗 検檢 険險 剣劍 単單 戦戰 従從 児兒 壱壹 覧覽 蔵藏 臓臟 砕碎 巣巢 渇渴 郞郎 靑青 淸清 敎教 飮飲 尙尚"
)
_TRADITIONAL = {ord(pair[0]): pair[1] for pair in _PAIRS.split()}


def with_traditional_forms(text: str) -> str:
    """`text`, and once more each line that may have been misread, so that either spelling finds it."""
    lines = ((line, line.translate(_TRADITIONAL)) for line in text.splitlines())
    return "\n".join([text, *(other for line, other in lines if other != line)])
