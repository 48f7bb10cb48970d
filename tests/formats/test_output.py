import pytest

import anova_verify as av
from anova_verify.formats import output


def test_our_own_file_is_replaced_even_after_its_folder_moved(tmp_path):
    output.write(tmp_path / "a" / "paper.tex", "first")
    path = (tmp_path / "a").rename(tmp_path / "b") / "paper.tex"
    assert output.free_name(path) == path
    assert output.write(path, "sécond").read_text("utf-8") == "sécond"


@pytest.mark.parametrize("kind", ["made", "edited", "copied", "linked"])
def test_a_users_file_stays(tmp_path, kind):
    path, ours = tmp_path / "paper.tex", output.write(tmp_path / "other.tex", "mine")
    if kind == "edited":
        output.write(path, "ours")
    if kind == "linked":
        path.symlink_to(ours)
    else:
        path.write_text("mine" if kind == "copied" else "my own")
    before = path.read_text()
    with pytest.raises(av.InputError, match=r"paper\.tex is not a file that anova-verify wrote"):
        output.write(path, "new")
    assert path.read_text() == before
    assert output.free_name(path) == tmp_path / "paper-2.tex"


def test_the_same_text_is_no_conflict_and_a_folder_is(tmp_path):
    (path := tmp_path / "paper.tex").write_text("same")
    assert output.write(path, "same") == path
    (tmp_path / "folder").mkdir()
    with pytest.raises(av.InputError, match="is not a file"):
        output.write(tmp_path / "folder", "text")
    with pytest.raises(av.InputError, match="cannot write"):
        output.write(path / "below", "text")
