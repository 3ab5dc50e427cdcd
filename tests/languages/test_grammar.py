"""Each kind of fault that plain replacement makes. The names' habits are learnt from these few sentences."""

from collections import Counter

import pytest

from entaug.lib.languages import language
from entaug.lib.languages.slots import Name, Pass
from entaug.lib.matching.exact import places
from entaug.lib.method.swaps.hosts import Entity, host_of

SEEN = {
    "en": """We flew to the Philippines. The Philippines is hot. We live in Jiangsu. We left for China.
        We went to the US. The US is big. He sang with the Lakers. The Lakers are good. We work at the UN.
        We work at Apple. We work at Intel. We work at Uber. Mrs. Merkel spoke. Mr. Bush spoke. Mr. Obama spoke.
        Ms. Clinton spoke. Mr. Xi Jinping spoke. We flew to New York. We went to the U.S. in May.
        He got a vaccine. He got an antibody. They got antibodies. We saw it in Paris.""",
    "fr": """Il vit en France. La France est belle. Il vit au Japon. Le Japon est beau. Il vit en Italie.
        Pour l'Italie. Il vit à Paris. Pour Paris. Il vit à Oslo. Pour Oslo. Il vit aux États-Unis.
        Pour les États-Unis. Pour le Canada. Pour la Chine. Il vit en Chine. Pour Honolulu. M. Obama parle.
        M. Bush parle. Mme Merkel parle. Il vit dans le Colorado. Pour le Colorado. Pour la BCE. Pour le FMI.
        Pour Google. Il vit à la Réunion. Il vit en Virginie. Pour Virginie.""",
    "es": "Vive en el Reino Unido. Vive en Francia. Vive en Italia. Vive en la India. Vive en Japón. Vive en Oslo.",
    "zh": "",
}
TAGS = {
    "PER": {"Merkel", "Bush", "Obama", "Clinton", "Xi Jinping", "Lee"},
    "ORG": {"Lakers", "UN", "Apple", "Intel", "Uber", "BCE", "FMI", "Google", "A\\1 (.*) $&", "eBay"},
    "TERM": {"vaccine", "antibody", "antibodies"},
}


def name(code, text, like=None):
    rules, votes = language(code), Counter()
    for start, end in places(text, SEEN[code], rules):
        votes.update(rules.cues(SEEN[code], start, end).split())
    tag = next((tag for tag, names in TAGS.items() if (like or text) in names), "LOC")
    return Name(text, tag, rules.habit(text, votes))


def swap(code, sentence, old, new, source="这是甲的。", old_source="甲"):
    start, at = sentence.index(old), source.index(old_source)
    spans = (at, at + len(old_source)), (start, start + len(old))
    entity = Entity(name("zh", old_source, old), name(code, old))
    host = host_of((language("zh"), language(code)), (source, sentence), spans, entity)
    pair = host if isinstance(host, Pass) else host.swap(Entity(name("zh", "乙", new), name(code, new)))
    return pair if isinstance(pair, Pass) else pair[1]


@pytest.mark.parametrize(
    ("sentence", "old", "new", "expected"),
    [
        ("He flew to the Philippines.", "Philippines", "Jiangsu", "He flew to Jiangsu."),
        ("He flew to China today.", "China", "Philippines", "He flew to the Philippines today."),
        ("China is far.", "China", "US", "The US is far."),
        ("“The US is far.”", "US", "China", "“China is far.”"),
        ("He visited China.", "China", "Philippines", Pass.ARTICLE),
        ("He visited China.", "China", "Jiangsu", "He visited Jiangsu."),
        ("He visited the US.", "US", "Jiangsu", "He visited Jiangsu."),
        ("In China's north", "China", "Philippines", "In the Philippines' north"),
        ("In the Philippines’ north", "Philippines", "China", "In China’s north"),
        ("In China 's north", "China", "Philippines", "In the Philippines ' north"),
        ("It is an Apple product.", "Apple", "UN", "It is a UN product."),
        ("It is a Bush plan.", "Bush", "Obama", "It is an Obama plan."),
        ("An Obama plan won.", "Obama", "Bush", "A Bush plan won."),
        ("It is an Apple product.", "Apple", "Uber", Pass.ARTICLE),
        ("He got a vaccine.", "vaccine", "antibody", "He got an antibody."),
        ("He got a vaccine.", "vaccine", "antibodies", Pass.ARTICLE),
        ("The US economy grew.", "US", "China", Pass.MODIFIER),
        ("US officials spoke.", "US", "China", Pass.ARTICLE),
        ("It is in mainland China.", "China", "Jiangsu", Pass.MODIFIER),
        ("The Lakers are here.", "Lakers", "Apple", Pass.AGREEMENT),
        ("The New York Times spoke.", "New York", "China", Pass.LONGER_NAME),
        ("The Bank of China spoke.", "China", "Jiangsu", Pass.LONGER_NAME),
        ("We met George Bush.", "Bush", "Obama", Pass.LONGER_NAME),
        ("We met George W. Bush.", "Bush", "Obama", Pass.LONGER_NAME),
        ("We met President Bush.", "Bush", "Obama", "We met President Obama."),
        ("The US-China talks", "China", "Jiangsu", Pass.LONGER_NAME),
        ("He spoke on China.", "China", "Jiangsu", Pass.ARTICLE),
        ("We read Apple.com today.", "Apple", "Intel", Pass.LONGER_NAME),
        ("We met in Bush'an.", "Bush", "Obama", Pass.LONGER_NAME),
        ("China is China.", "China", "Jiangsu", Pass.REPEATED),
        ("Xi Jinping spoke, and Xi left.", "Xi Jinping", "Bush", Pass.REPEATED),
        ("China is not Jiangsu.", "China", "Jiangsu", Pass.ALREADY_THERE),
        ("Ask the UN (United Nations).", "UN", "Apple", Pass.EXPLAINED),
        ("Merkel said that she would.", "Merkel", "Bush", Pass.PRONOUN),
        ("Merkel said that she would.", "Merkel", "Lee", Pass.PRONOUN),
        ("Merkel said that she would.", "Merkel", "Clinton", "Clinton said that she would."),
        ("Mr. Bush left.", "Bush", "Merkel", Pass.PRONOUN),
        ("Bush told her of his plan.", "Bush", "Obama", Pass.PRONOUN),
        ("Bush left.", "Bush", "Merkel", "Merkel left."),
        ("We flew to the U.S.", "U.S.", "China", Pass.PUNCTUATION),
        ("We flew to China.", "China", "U.S.", Pass.PUNCTUATION),
        ("Apple won.", "Apple", "eBay", Pass.PUNCTUATION),
        ("We work at Apple.", "Apple", "A\\1 (.*) $&", "We work at A\\1 (.*) $&."),
    ],
)
def test_english(sentence, old, new, expected):
    assert swap("en", sentence, old, new) == expected


@pytest.mark.parametrize(
    ("sentence", "old", "new", "expected"),
    [
        ("Il est né en France.", "France", "Japon", "Il est né au Japon."),
        ("Il est né en France.", "France", "Paris", "Il est né à Paris."),
        ("En France, il pleut.", "France", "États-Unis", "Aux États-Unis, il pleut."),
        ("Il est né en France.", "France", "Colorado", "Il est né dans le Colorado."),
        ("Il écrit au Japon.", "Japon", "France", Pass.ARTICLE),  # "In" or "to"?
        ("Il écrit au Japon.", "Japon", "États-Unis", "Il écrit aux États-Unis."),
        ("Il écrit à la France.", "France", "Japon", "Il écrit au Japon."),
        ("Il vient de France.", "France", "Italie", "Il vient d'Italie."),
        ("Il vient d’Italie.", "Italie", "Japon", "Il vient du Japon."),
        ("Il vient d’Italie.", "Italie", "Oslo", "Il vient d’Oslo."),
        ("Il vient de Paris .", "Paris", "Oslo", "Il vient d' Oslo ."),
        ("Il vient de Paris.", "Paris", "Honolulu", Pass.ARTICLE),
        ("Le prix du Japon.", "Japon", "Italie", "Le prix de l'Italie."),
        ("Avec le Japon.", "Japon", "Paris", "Avec Paris."),
        ("La France est unie.", "France", "Italie", "L'Italie est unie."),
        ("La France est unie.", "France", "Japon", Pass.AGREEMENT),
        ("Il aime le Japon.", "Japon", "Canada", "Il aime le Canada."),
        ("Pour la France entière.", "France", "Japon", Pass.AGREEMENT),
        ("Les États-Unis sont là.", "États-Unis", "Japon", Pass.AGREEMENT),
        ("Il dit que Bush part.", "Bush", "Obama", "Il dit qu'Obama part."),
        ("Le plan d'Obama.", "Obama", "Bush", "Le plan de Bush."),
        ("Merkel est partie.", "Merkel", "Bush", Pass.PRONOUN),
        ("Le président Bush part.", "Bush", "Merkel", Pass.PRONOUN),
        ("Le président Bush part.", "Bush", "Obama", "Le président Obama part."),
        ("Le taux de la BCE.", "BCE", "FMI", "Le taux du FMI."),
        ("Le taux du FMI.", "FMI", "Google", "Le taux de Google."),
        ("La Banque de France parle.", "France", "Chine", Pass.LONGER_NAME),
        ("Avec les États-Unis d'Amérique.", "États-Unis", "Japon", Pass.LONGER_NAME),
        ("Il vit près de La France.", "France", "Chine", Pass.LONGER_NAME),
        ("Il est né en France.", "France", "Réunion", Pass.ARTICLE),
        ("Avec le Japon.", "Japon", "Virginie", "Avec la Virginie."),
        ("Le groupe Google parle.", "Google", "BCE", Pass.MODIFIER),
    ],
)
def test_french(sentence, old, new, expected):
    assert swap("fr", sentence, old, new) == expected


@pytest.mark.parametrize(
    ("sentence", "old", "new", "expected"),
    [
        ("Ana viene de Francia.", "Francia", "Reino Unido", "Ana viene del Reino Unido."),
        ("Ana va al Reino Unido.", "Reino Unido", "India", "Ana va a la India."),
        ("Va a la India.", "India", "Francia", "Va a Francia."),
        ("Vio eso y Francia ganó.", "Francia", "Italia", "Vio eso e Italia ganó."),
        ("Gana eso u Oslo.", "Oslo", "Japón", "Gana eso o Japón."),
        ("Francia está unida.", "Francia", "Japón", Pass.AGREEMENT),
    ],
)
def test_spanish(sentence, old, new, expected):
    assert swap("es", sentence, old, new) == expected


def test_a_segmented_name_loses_its_spaces_in_raw_chinese():
    zh, old, new = language("zh"), name("zh", "北京"), name("zh", "新 南 威尔士")
    for text, expected in [("住在北京。", "住在新南威尔士。"), ("住 在 北京 。", "住 在 新 南 威尔士 。")]:
        slot = zh.slot(text, text.index("北"), text.index("京") + 1, old)
        assert zh.fit(slot, old, new).apply(text) == expected


@pytest.mark.parametrize(
    ("source", "old_source", "old", "expected"),
    [
        ("他在江苏省工作。", "江苏", "China", Pass.LONGER_NAME),
        ("《纽约时报》说", "纽约", "China", Pass.LONGER_NAME),
        ("乔治·布什来了。", "布什", "Bush", Pass.LONGER_NAME),
        ("伊朗谈伊核问题。", "伊朗", "China", Pass.REPEATED),
        ("中国是中国。", "中国", "China", Pass.REPEATED),
        ("布什说他会来。", "布什", "Bush", Pass.PRONOUN),
        ("布什说其他人会来。", "布什", "Bush", "Merkel is here."),
    ],
)
def test_the_chinese_side_can_refuse_too(source, old_source, old, expected):
    new = "Merkel" if old == "Bush" else "Jiangsu"
    assert swap("en", f"{old} is here.", old, new, source, old_source) == expected
