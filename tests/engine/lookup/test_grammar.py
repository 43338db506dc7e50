"""The rules before and after the search. The expected French is model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.engine.corpus.numbers import spelt
from explorer.engine.corpus.tokenizer import Tokenizer, fold
from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.story import tell
from explorer.engine.lookup.french.search_form import search_form
from explorer.formats.text import read_lines
from explorer.project.translation.lookup import french_morphology
from tests.shared_data import DATA, needs_data

SENTENCES = """
I sing. | Je chante.
We sell the boat. | Nous vendons le bateau.
The girls sang. | Les filles ont chanté.
The girls fell. | Les filles sont tombées.
The women got up. | Les femmes se sont levées.
She was sleeping. | Elle dormait.
They had eaten. | Ils avaient mangé.
The horses will drink. | Les chevaux boiront.
You should have come. | Vous auriez dû venir.
I want you to sing. | Je veux que vous chantiez.
The houses were built. | Les maisons ont été construites.
My sister and I will come. | Ma sœur et moi viendrons.
The price of the apples increases. | Le prix des pommes augmente.
The women who sing are happy. | Les femmes qui chantent sont heureuses.
He doesn't sing. | Il ne chante pas.
We won't come. | Nous ne viendrons pas.
She has never sung. | Elle n'a jamais chanté.
I did not say anything. | Je n'ai rien dit.
I do not have a boat. | Je n'ai pas de bateau.
The horses do not drink hot tea. | Les chevaux ne boivent pas de thé chaud.
There are no birds. | Il n'y a pas d'oiseaux.
I am not hungry. | Je n'ai pas faim.
Does she sing? | Chante-t-elle ?
Are the girls ready? | Les filles sont-elles prêtes ?
Didn't you see her? | Ne l'avez-vous pas vue ?
What do you want? | Que voulez-vous ?
Where is the station? | Où est la gare ?
She gave it to me. | Elle me l'a donné.
I need them. | J'ai besoin d'eux.
Give me the keys. | Donnez-moi les clés.
Let's eat. | Mangeons.
the small green apples | les petites pommes vertes
the national newspapers | les journaux nationaux
this beautiful bird | ce bel oiseau
this animal | cet animal
her school | son école
my brother's horses | les chevaux de mon frère
the prime ministers | les premiers ministres
The girls are looking for the ice creams. | Les filles cherchent les glaces.
the story of the hero | l'histoire du héros
the name of the hotel | le nom de l'hôtel
He speaks to the girls. | Il parle aux filles.
I think he is sick. | Je pense qu'il est malade.
If he comes, I will sing. | S'il vient, je chanterai.
She lives in Canada. | Elle habite au Canada.
Zoltan bought 17 flurbs in 1984. | Zoltan a acheté 17 flurbs en 1984.
Bill and Rose sing. | Bill et Rose chantent.
the cat sleeps | le chat dort
the election results | les résultats d'élection
The men walk and the women run. | Les hommes marchent et les femmes courent.
Close the door. | Fermez la porte.
They refused to answer the questions. | Ils ont refusé de répondre aux questions.
We answered her. | Nous lui avons répondu.
The girls begin to sing. | Les filles commencent à chanter.
I have money. | J'ai de l'argent.
I know her. | Je la connais.
He thinks of the sea. | Il pense à la mer.
She is not right. | Elle n'a pas raison.
We were very cold. | Nous avions très froid.
The soup is cold. | La soupe est froide.
She is a good student. | C'est une bonne étudiante.
My sisters are nurses. | Mes sœurs sont infirmières.
The boys are good students. | Les garçons sont de bons étudiants.
One of the girls is sick. | Une des filles est malade.
He and she sing. | Lui et elle chantent.
He is taller than his brother. | Il est plus grand que son frère.
How many horses do you have? | Combien de chevaux avez-vous ?
Here are the keys. | Voici les clés.
the first two books | les deux premiers livres
the only solution | la seule solution
nothing important | rien d'important
my grandmothers | mes grands-mères
the end of of the debate | la fin du débat
France is beautiful. | La France est belle.
She comes from France. | Elle vient de France.
She comes from Canada. | Elle vient du Canada.
We go to London. | Nous allons à Londres.
He arrived on June 3. | Il est arrivé le 3 juin.
Twenty-one girls sing. | Vingt et une filles chantent.
I see two hundred and eighty boys. | Je vois deux cent quatre-vingts garçons.
They sold two million books. | Ils ont vendu deux millions de livres.
We sing on Mondays. | Nous chantons le lundi.
Neither Anne nor Zoltan sings. | Ni Anne ni Zoltan ne chantent.
He neither sings nor sleeps. | Il ne chante ni ne dort.
We go to France and Canada. | Nous allons en France et au Canada.
She has a two-year-old horse. | Elle a un cheval de deux ans.
She sold the boat to buy a horse. | Elle a vendu le bateau pour acheter un cheval.
Tom's a student. | Tom est un étudiant.
The member is right. | Le député a raison.
Tom is right. | Tom a raison.
She waits for him. | Elle l'attend.
What are you looking for? | Que cherchez-vous ?
There are birds. | Il y a des oiseaux.
"""


@pytest.mark.parametrize(
    ("english", "french"), [line.split(" | ") for line in SENTENCES.strip().splitlines()]
)
def test_sentence(decoder, english, french):
    assert tell(decoder, english).translation == french


@pytest.mark.parametrize(
    ("switch", "english", "french"),
    [
        ("stemming", "the boats", "les boats"),
        ("adjective-noun swap", "the green apple", "la verte pomme"),
        ("conjugation", "The men walk.", "Les hommes marcher."),
        ("leading adjectives", "the small dog", "le chien petit"),
        ("government", "She answers the girls.", "Elle répond les filles."),
        ("negation", "I do not sing.", "Je ne chante."),
        ("questions", "Does she sing?", "Elle chante ?"),
        ("agreement", "the green apple", "le pomme vert"),
        ("elision", "the school", "la école"),
        ("contraction", "the end of the debate", "la fin de le débat"),
        ("polite", "You love your dog.", "Tu aimes ton chien."),
    ],
)
def test_a_stage_can_be_switched_off(decoder, switch, english, french):
    told = tell(Decoder(decoder.translator, off=frozenset({switch})), english)
    assert switch not in {rewrite.stage for rewrite in (*told.analysis.rewrites, *told.after)}
    assert told.translation == french


@pytest.mark.parametrize(
    ("french", "searched"),
    [
        ("Ne l'as-tu pas vue au marché ?", "vous ne le voir à le marché ?"),
        ("Les petites filles sont allées à l'école.", "les petit filles aller à le école ."),
        ("Est-ce qu'il porte la porte ?", "il porter le porte ?"),
        ("Nous nous sommes levés.", "nous se lever ."),
    ],
)
def test_search_form(french, searched):
    words = [fold(token) for token in Tokenizer("fr").split(french)]
    assert " ".join(search_form(words, french_morphology())) == searched


@pytest.mark.parametrize(
    ("number", "french"),
    [
        (0, "zéro"),
        (17, "dix-sept"),
        (71, "soixante et onze"),
        (81, "quatre-vingt-un"),
        (99, "quatre-vingt-dix-neuf"),
        (101, "cent un"),
        (300, "trois cents"),
        (1000, "mille"),
        (80_200, "quatre-vingt mille deux cents"),
    ],
)
def test_numbers_are_spelled(decoder, number, french):
    assert tell(decoder, spelt(number, "en")).translation == french


def test_plural_participles_are_regular():
    verbs = ("partir", "sécher", "cueillir", "devoir", "prendre")
    plurals = [french_morphology().participle(verb, plural=True) for verb in verbs]
    assert plurals == ["partis", "séchés", "cueillis", "dus", "pris"]


WORDS = "I you she it them her the a no not never to of and that who what is has did will can"
WORDS += " 's n't , ? big green dog dogs Tom 3 see seen going need"
WORDS += " neither nor two hundred million said on Mondays whose"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=9), st.randoms(use_true_random=False))
def test_any_words_weights_and_switches_give_a_story_that_points_into_the_sentence(decoder, words, random):
    translator = decoder.translator
    off = frozenset(switch.name for switch in translator.switches if random.random() < 0.15)
    weights = {name: random.uniform(-1, 1) for name in translator.names}
    told = tell(Decoder(translator, weights, off), " ".join(words))
    positions = set(range(len(told.analysis.tokens)))
    assert {n for unit in told.analysis.units for n in unit.source} == positions
    assert all(positions.issuperset(word.source) and word.text for each in told.after for word in each.words)


@needs_data
def test_conjugation_agrees_with_a_treebank():
    morphology, right = french_morphology(), []
    tenses = {"Pres": "present", "Imp": "imperfect", "Fut": "future"}
    for line in read_lines(next((DATA / "ud").glob("fr*"))):
        _, form, lemma, _, _, features, *_ = [*line.split("\t"), *"______"]
        marks = dict(each.partition("=")[::2] for each in features.split("|"))
        if marks.get("Mood") == "Ind" and marks.get("Tense") in tenses and {"Person", "Number"} <= set(marks):
            person = int(marks["Person"]) - 1 + 3 * (marks["Number"] == "Plur")
            right.append(morphology.conjugate(lemma, tenses[marks["Tense"]], person) == form.lower())
    assert len(right) > 1000
    assert sum(right) / len(right) > 0.97


def test_an_adjective_takes_the_side_that_suits_its_chosen_translation(decoder):
    assert tell(decoder, "The right hand is cold.").translation.startswith("La main droite")
