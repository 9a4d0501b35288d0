"""Nouns that say little or nothing of what a folder holds, in their dictionary form."""

# Words for the paper rather than for what is written on it, and words that fit any folder.
_EMPTY = {
    "en": """advice answer anybody argh article attachment bit chapter comment copy corp date
    discussion doc document email example fact faq figure file folk fwd fyi guy hello homepage href
    html http idea img inc info information issue item kind letter line link list lot ltd mail
    matter message misc miscellaneous msg nbsp note number oops opinion ouch page part people point
    post posting problem question re reason reply request response sort stuff subject suggestion
    summary text thank thanks thing thread topic type untitled update url version way webpage
    website www""",
    "de": """abend angabe anfang art artikel beispiel bereich betreff dank dienstag ding dokument
    donnerstag ende euro fall frage freitag grund gruß grüße information jahr jährige leute mal
    mensch milliarde million minute mittwoch monat montag nachricht person prozent samstag seite
    sonntag stunde tag teil thema uhr woche zahl zeit""",
    "fr": """an année article bonjour cas chose cordialement document euro exemple fois heure
    information jour merci message million mois objet page partie personne question semaine sujet
    temps""",
    "es": """año artículo asunto caso cosa día documento ejemplo euro gracias hola hora información
    mensaje mes millón millones página parte persona pregunta saludo semana tema tiempo vez""",
    "it": """anni anno articolo caso ciao cosa documento domanda esempio euro giorni giorno grazie
    messaggio mese milioni oggetto pagina parte persone saluti settimana tempo volta""",
    "pt": """ano artigo assunto caso coisa dia documento euro exemplo hora mensagem milhões mês
    obrigado olá página parte pergunta pessoa semana tempo vez""",
    "nl": """artikel bericht dag deel ding document euro groet informatie jaar maand mens miljoen
    onderwerp pagina procent tijd uur voorbeeld vraag week""",
    "zh": """问题 文件 文档 内容 时间 今天 今年 情况 方面 进行 表示 需要 使用 相关
    邮件 回复 通知 记者""",
    "ja": """参照 問題 文書 内容 時間 今日 今年 場合 必要 今回 以下 資料 連絡 確認
    返信 メール""",
}
# English words that can be a subject, but far more often are not.
_WEAK = """action address announcement area argument case change concept condition country day
    detail difference effect end event experience female form group home level life male man method
    name nation need net news order pair paper place plan process reference report result role rule
    service set side sign site source state statement story study system term test time use value
    view warning woman women word work world"""
# They date a document, and are no subject.
_CALENDAR = """january february march april may june july august september october november
    december jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday
    friday saturday sunday today tonight yesterday tomorrow"""

EMPTY = {language: frozenset(words.split()) for language, words in _EMPTY.items()}
WEAK = frozenset(_WEAK.split())
CALENDAR = frozenset(_CALENDAR.split())
