"""The little that a label needs to know of its language. No list here names a subject."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from storyriver.text.language import base_code, separator, words
from storyriver.text.names import known_places


@dataclass(frozen=True)
class Wording:
    """The defaults ask nothing of a language's grammar."""

    places: frozenset[str]
    demonyms: frozenset[str]
    measures: frozenset[str]
    titles: list[str]
    pair: str = "{} / {}"
    named: str = "{}: {}"
    compound: str = "{} {}"
    between: str = "{}-{}"
    figures: str = "{}"
    """What a topic of tables is called."""
    links: str = r"^\p{Ll}{1,3}$"
    """Matches the stop words that may join two nouns."""
    actors: str = "^$"
    """Matches nouns that name who acted rather than what happened."""
    indefinite: list[str] = field(default_factory=list)
    modifiers: list[str] = field(default_factory=list)
    """Stop words that phrases need: "current account"."""
    vague: frozenset[str] = frozenset()
    """Nouns that say nothing by themselves, though they may end a phrase: "debt plan"."""
    empty: str = "^$"
    """Matches words that no label is the better for."""
    events: Mapping[str, str] = field(default_factory=dict)
    """For a headline's verb, the noun that a label says it with."""
    compounding: float = 1.0
    """How well a name reads before a phrase that no article puts it before."""
    is_spaced: bool = True
    verbs_serve_as_nouns: bool = False


_ENGLISH_VAGUE = """
action activity agreement area business call case change company condition country data deal
decision decline demand development drop effect effort fall figure firm gain group impact increase
industry issue level line market measure meeting member move nation operation package people plan
policy problem product program programme project proposal rate report result review rise role
sector service situation step study system talk unit use view work world"""
_ENGLISH_EMPTY = """
amount analyst comment dealer delegate department detail end expert kind major man midday noon
number official part period person quarter source term time total trader type"""
# A noun, and the verbs other than itself that it stands for.
_ENGLISH_EVENTS = """
acquisition buy acquire purchase, agreement agree, appointment appoint name elect nominate,
approval approve, arrest detain, attack raid bomb, ban, boycott, cancellation cancel, clash, closure
shut, collapse, conviction convict, crash, criticism criticise criticize condemn, cut lower reduce
slash trim, death die kill, defeat, delay postpone, deportation deport, discovery discover,
dismissal dismiss sack oust, downgrade, election, escape, evacuation evacuate, expansion expand,
explosion explode, failure fail, flood, forecast predict, impeachment impeach, increase raise lift
hike boost, indictment indict, intervention intervene, inquiry investigate probe, launch unveil
introduce, lawsuit sue, loan lend, loss lose, merger merge, murder assassinate, negotiation
negotiate, payment pay, protest, recall, redemption redeem, rejection reject, release, repeal,
rescue, resignation resign quit, retirement retire, sale sell divest, seizure seize, sentence jail,
shooting shoot, strike, suspension suspend halt, upgrade, veto, visit, vote, warning warn, win,
withdrawal withdraw"""
_CHINESE_VAGUE = """
工作 活动 问题 情况 会议 发展 建设 事件 项目 地区 国家 全国 政府 领域 任务 精神 影响 行动 人员
国际 反响 强烈反响 讲话 重要讲话 水平 措施 目标 计划 时代 系列 主题 部门"""
_CHINESE_EMPTY = "我国 眼下 预计 全力 周年 人士 官员 同志 主持 出席 召开 举行.* .称"
_CHINESE_EVENTS = """
会谈 会晤, 访问 到访, 抗议 示威 集会, 罢工, 冲突 交火, 袭击 空袭, 演习, 发射, 制裁,
救援, 谈判 和谈, 选举, 辞职, 爆炸, 开幕"""
_CHINESE_TITLES = "总书记 主席 国家主席 副主席 总理 副总理 总统 首相 委员长 部长 外长 秘书长"


def _any_of(listed: str) -> str:
    return f"^(?:{'|'.join(listed.split())})$"


def _events(listed: str) -> dict[str, str]:
    return {verb: words[0] for words in map(str.split, listed.split(",")) for verb in words}


_OWN: dict[str, dict[str, Any]] = {
    "en": {
        "pair": "{} and {}",
        "named": "{} {}",
        "figures": "{} figures",
        "links": _any_of("of on for against and /"),
        "actors": _any_of(
            "chairman committee council government leader minister panel producer worker"
        ),
        "indefinite": ["a", "an"],
        "modifiers": ["current", "new"],
        "vague": frozenset(_ENGLISH_VAGUE.split()),
        "empty": _any_of(_ENGLISH_EMPTY),
        "events": _events(_ENGLISH_EVENTS),
    },
    "zh": {
        "pair": "{}与{}",
        "named": "{}{}",
        "compound": "{}{}",
        "between": "{}{}",
        "figures": "{}数据",
        "links": "^$",
        "actors": "[军方部称员者家席长统记]$",
        "titles": _CHINESE_TITLES.split(),
        "vague": frozenset(_CHINESE_VAGUE.split()),
        "empty": _any_of(_CHINESE_EMPTY),
        "events": _events(_CHINESE_EVENTS),
        "compounding": 0.88,
        "verbs_serve_as_nouns": True,
    },
}


@cache
def wording_of(language: str) -> Wording:
    shared: dict[str, Any] = {
        "places": known_places(language),
        "is_spaced": bool(separator(language)),
        "demonyms": words(language, "demonyms"),
        "measures": words(language, "measures"),
        "titles": sorted(words(language, "titles") | words(language, "occupations")),
    }
    return Wording(**shared | _OWN.get(base_code(language), {}))
