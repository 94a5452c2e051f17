import pytest

from crac.errors import CracError
from crac.training.recipe import load_recipe, recipe_names
from crac.training.series import load_series


@pytest.mark.parametrize("name", recipe_names())
def test_a_bundled_recipe_takes_overrides(name):
    for recipe in load_series(name, ["seed=7", "joint.head_rate=3e-4", "stages=[tune]"]):
        assert (recipe.seed, recipe.joint.head_rate, recipe.stages) == (7, 3e-4, ("tune",))


def test_the_papers_recipes_hold_their_settings():
    adapt, german = load_recipe("dfki-adapt"), load_recipe("maverick-de")
    assert adapt.model.encoder.name.endswith("bert-base-multilingual-cased")
    assert (adapt.joint.steps, adapt.tune.adapter, adapt.tune.hard_share) == (
        100_000,
        "frozen",
        0.1,
    )
    assert (german.model.heads.link_loss, german.objective.mentions) == ("binary", "predicted")


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("joint.stpes=3", "unknown key 'stpes'; did you mean 'steps'"),
        ("model.charcters=true", "did you mean 'heads.characters'"),
        ("steps=3", "did you mean"),
        ("joint.steps=0", "joint.steps: Input should be greater than 0"),
        ("joint.head_rate=.nan", "finite"),
        ("joint.encoder=half", "'frozen', 'lora' or 'full'"),
        ("joint=3", "joint"),
        ("stages={a: 1}", "stages"),
        ("stages=[joint", "not a YAML value"),
        ("seed", "key=value"),
        ("version=3", "version"),
    ],
)
def test_a_bad_override_is_named(override, message):
    with pytest.raises(CracError, match=message):
        load_recipe("cpu", [override])


def test_a_recipe_file_as_windows_saves_it(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_bytes(b"\xef\xbb\xbfjoint:\r\n  steps: 12\r\n  head_rate: 1e-4\r\n")
    assert (load_recipe(path).joint.steps, load_recipe(path).joint.head_rate) == (12, 1e-4)


@pytest.mark.parametrize(
    ("text", "message"),
    [("a: 1\nb: [\n", r"mine\.yaml:3: not YAML"), ("- 1", "mapping"), ("sed: 1", "'seed'")],
)
def test_a_bad_recipe_file_is_named(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(CracError, match=message):
        load_recipe(tmp_path / "mine.yaml")


def test_a_misspelt_recipe():
    with pytest.raises(CracError, match="did you mean 'smoke'"):
        load_recipe("smok")
