"""Maps the faces that Office documents name to installed ones of the same region and style.

Left alone, fontconfig draws every missing Chinese face with the Japanese shapes of one sans-serif font.
A face that is really installed always wins over its stand-ins.
"""

import shutil
import subprocess
from xml.sax.saxutils import escape

from artifacts.system.processes.programs import user_fonts

CJK_LANGUAGES = {"zh-tw": "Traditional Chinese", "zh-cn": "Simplified Chinese", "ja": "Japanese"}

# Stand-ins in order of preference: the faces that they stand in for.
STAND_INS = {
    "TW-Kai, AR PL UKai TW, Noto Serif CJK TC": "標楷體, DFKai-SB, BiauKai, 楷體-繁, Kaiti TC",
    "Noto Serif CJK TC": "新細明體, 細明體, PMingLiU, MingLiU, 新細明體-ExtB, PMingLiU-ExtB, Songti TC",
    "Noto Serif CJK HK": "細明體_HKSCS, MingLiU_HKSCS",
    "Noto Sans CJK TC": "微軟正黑體, Microsoft JhengHei, Microsoft JhengHei UI, "
    "蘋方-繁, PingFang TC, Heiti TC",
    "AR PL UKai CN, Noto Serif CJK SC": "楷体, KaiTi, 楷体_GB2312, KaiTi_GB2312, 华文楷体, STKaiti",
    "Noto Serif CJK SC": "宋体, 新宋体, SimSun, NSimSun, 仿宋, 仿宋_GB2312, FangSong, 华文宋体, STSong",
    "Noto Sans CJK SC": "微软雅黑, Microsoft YaHei, Microsoft YaHei UI, 黑体, SimHei, 等线, 等线 Light, "
    "DengXian, DengXian Light, PingFang SC",
    "Noto Serif CJK JP": "游明朝, Yu Mincho, ＭＳ 明朝, ＭＳ Ｐ明朝, MS Mincho, MS PMincho, "
    "BIZ UDMincho, ヒラギノ明朝 ProN, Hiragino Mincho ProN",
    "Noto Sans CJK JP": "游ゴシック, 游ゴシック Light, Yu Gothic, Yu Gothic Light, Yu Gothic UI, "
    "メイリオ, Meiryo, Meiryo UI, ＭＳ Ｐゴシック, MS PGothic, MS UI Gothic, "
    "BIZ UDGothic, BIZ UDPGothic, Hiragino Sans",
    "Noto Sans Mono CJK JP": "ＭＳ ゴシック, MS Gothic",
    "Noto Sans CJK KR": "맑은 고딕, Malgun Gothic, 굴림, Gulim, 돋움, Dotum",
    "Noto Serif CJK KR": "바탕, Batang",
    "Carlito": "Calibri, Calibri Light, Aptos, Aptos Display, Aptos Narrow",
    "Caladea": "Cambria",
    "Liberation Sans": "Arial, Helvetica, Segoe UI",
    "Liberation Serif": "Times New Roman",
    "Liberation Mono": "Courier New, Consolas",
}


def fontconfig() -> str:
    """A fontconfig file that adds the stand-ins to the system's own configuration."""
    aliases = (
        f'<alias binding="same"><family>{face}</family><accept>'
        + "".join(f"<family>{stand_in}</family>" for stand_in in stand_ins.split(", "))
        + "</accept></alias>"
        for stand_ins, faces in STAND_INS.items()
        for face in faces.split(", ")
    )
    folders = (f"<dir>{escape(str(folder))}</dir>" for folder in user_fonts())
    system = '<include ignore_missing="yes">/etc/fonts/fonts.conf</include>'
    return "\n".join(['<?xml version="1.0"?>', "<fontconfig>", *aliases, *folders, system, "</fontconfig>"])


def languages_without_font() -> list[str] | None:
    """The CJK languages that no installed font covers; None where there is no fontconfig to ask."""
    if shutil.which("fc-list") is None:
        return None
    return [
        name
        for code, name in CJK_LANGUAGES.items()
        if not subprocess.run(["fc-list", f":lang={code}", "family"], capture_output=True, check=False).stdout
    ]
