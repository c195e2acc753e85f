"""Whether a reply without a marker talks about a document. A heuristic for the sweep, never a security decision.

Some words name a document wherever they stand. Others are small talk too, and count only in a reply that
also says that something was made or is being handed over.
"""

import re
import unicodedata


class _Words:
    def __init__(self, *, english: str, others: str) -> None:
        """Each is a list of patterns, set apart by white space. In an English one, `_` stands for a space."""
        whole_words = "|".join(english.split()).replace("_", r"\s")
        # Not \b: Chinese and Japanese put no space before "Excel".
        self.english = re.compile(f"(?<![a-z])(?=[a-z])(?:{whole_words})s?(?![a-z])")
        self.others = re.compile(f"(?![ -~])(?:{'|'.join(others.split())})")

    def occur_in(self, text: str) -> bool:
        return bool(self.english.search(text) or self.others.search(text))


_DOCUMENT = _Words(
    english="""
        docx? xlsx? pptx? pdf csv odt ods odp word excel powerpoint spreadsheet workbook worksheet
        attach(?:ed|ing|ment) enclos(?:ed|ing|ure) download file document report slide slideshow deck
        presentation invoice quotation contract agreement proposal receipt pay_?slip pay_?stub time_?sheet
        memo memorandum brochure flyer leaflet handout questionnaire certificate itinerary résumé cv nda
        purchase_order price_?list packing_(?:list|slip) (?:credit|delivery)_note meeting_minutes
        cover_letter white_?paper balance_sheet
    """,
    others="""
        檔案 档案 文件 文檔 文档 附件 附檔 附档 附上 檢附 随附 隨附 夾帶 下載 下载 存檔 存档 電子檔 电子版
        簡報 简报 投影片 幻燈片 幻灯片 演示文稿 報表 报表 報告 报告 [日週周月季年財财][報报] 試算表 表格
        活頁簿 工作[簿表] [報报估][價价][單单表書书] [發发]票 收[據据] 合[約约同] 契[約约]
        [協协][議议][書书] 提案[書书] 企[劃畫划画] [計计][劃畫划画][書书]
        (?:請款|请款|[對对]?[帳賬账]|訂購|订购|採購|采购|出貨|出货|送貨|送货|薪資|薪资|工資|工资|報銷|报销)[單单条條]
        (?:明[細细]|價目|价目|申[請请]|統計|统计|[預预]算|行程|排班)表
        (?:說明|说明|證明|证明|申[請请]|建[議议])[書书] [會会][議议](?:[記紀记纪][錄录]|[紀纪]要) 履[歷歴]
        简历 簡歷 問卷 问卷 講義 讲义 公文 型錄 手[冊册] (?<!プロ)ファイル 資料 文書 書類 添付 同封 別添
        別紙 ダウンロード スライド プレゼン(?!ト) レポート 帳票 議事録 エクセル パワーポイント パワポ
        スプレッドシート (?<![ァ-ヶー])ワード インボイス パンフレット 見積
        (?:請求|領収|納品|発注|注文|明細|仕様|計画|稟議|手順|経歴|同意|申込|覚)書 給与明細
        (?:一覧|集計|工程|価格)表
    """,
)
_PERHAPS_A_DOCUMENT = _Words(
    english="""
        quote estimate offer bill statement letter form summary summaries overview analysis plan schedule agenda
        minutes(?=_(?:of|from|are)) budget forecast payroll ledger roster table chart sheet list checklist
        template draft resume manual guide handbook catalog(?:ue)? notes transcript translation version copy
    """,
    others="""
        [報报估][價价] [訂订][單单] 清[單单] 名[單单] 表[單单] 明[細细] 摘要 [總总][結结] 草[稿案] 初稿
        [範范]本 模板 [圖图]表 [預预]算 行程 [議议]程 方案 提案 [計计][劃畫划画] 信函 [譯译]文 版本 资料
        一覧 集計 名簿 原稿 下書き ドラフト 予算 日程 予定表 案内状 手紙 マニュアル テンプレート シート
        グラフ リスト 要約 修正版 表を
    """,
)
_HANDED_OVER = _Words(
    english="""
        ready done finished completed? made created prepared generated produced built written wrote drafted
        compiled saved exported converted updated revised corrected filled put_together sending
        here(?:_is|_are|['’]s|_you_go) please_(?:find|see|review)
    """,
    others="""
        [做寫写備备理改弄擬拟填]好 完成 [製制]作 [產产]生 生成 建立 创建 整理 [匯导導]出 更新 修改 查收
        [過过]目 [這这]是 作成 作り でき(?:ました|あが|上が) 出来 用意 まとめ 修正 保存 出力 お送り 送付
        ご査収 こちら
    """,
)


def mentions_document(text: str) -> bool:
    plain = unicodedata.normalize("NFKC", text).lower()
    return _DOCUMENT.occur_in(plain) or (_PERHAPS_A_DOCUMENT.occur_in(plain) and _HANDED_OVER.occur_in(plain))
