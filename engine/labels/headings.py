"""Words that people write on folders, in the languages that the everyday subjects do not cover."""

_HEADINGS = {
    "de": """arbeit autos bank bildung computer energie familie fernsehen film finanzen forschung
    fußball garten geschichte gesundheit internet justiz klima kultur kunst literatur medien medizin
    miete musik politik rechnungen recht reisen religion rente rezepte schule software sport steuern
    technik tennis theater tiere umwelt urlaub verkehr versicherung verträge wirtschaft
    wissenschaft""",
    "fr": """art assurance banque cinéma contrats cuisine culture droit école économie éducation
    emploi énergie environnement factures famille finances football histoire impôts informatique
    internet jardin justice littérature logement médecine médias musique politique recettes
    recherche religion retraite santé science sport technologie théâtre transports vacances
    voyages""",
    "es": """arte banco ciencia cine cocina contratos cultura deportes derecho economía educación
    empleo energía facturas familia finanzas fútbol historia impuestos informática internet
    investigación jardín justicia literatura medicina música política recetas religión salud seguros
    teatro tecnología transporte vacaciones viajes vivienda""",
    "it": """ambiente arte assicurazione banca calcio cinema contratti cucina cultura diritto
    economia energia famiglia fatture finanza giardino giustizia informatica internet lavoro
    letteratura medicina musica politica religione ricerca ricette salute scienza scuola sport
    storia tasse teatro tecnologia trasporti vacanze viaggi""",
    "pt": """arte banco ciência cinema contratos cozinha cultura desporto direito economia educação
    emprego energia esportes família faturas férias finanças futebol história impostos informática
    internet jardim justiça literatura medicina música política receitas religião saúde seguros
    teatro tecnologia transportes viagens""",
    "nl": """bank belasting computers cultuur economie energie facturen familie film financiën
    geschiedenis gezondheid internet kunst literatuur media milieu muziek onderwijs onderzoek
    pensioen politiek recepten recht reizen religie sport technologie tuin vakantie verkeer
    verzekering voetbal wetenschap""",
    "zh": """保险 财经 发票 法律 合同 环境 健康 交通 教育 金融 经济 军事 科技 科学 历史 旅游 美食
    能源 汽车 软件 税务 体育 网络 文化 文学 医疗 艺术 音乐 银行 游戏 娱乐 政治 足球 电影""",
    "ja": """医療 映画 音楽 科学 環境 教育 銀行 金融 経済 契約 芸術 健康 交通 サッカー 自動車
    スポーツ 政治 請求書 税金 年金 文化 文学 法律 保険 野球 料理 旅行 歴史 ゲーム""",
}
HEADINGS = {language: frozenset(words.split()) for language, words in _HEADINGS.items()}
