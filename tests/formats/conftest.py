import pytest

from anova_verify.formats.source import Source


@pytest.fixture
def write(tmp_path):
    """Saves text exactly as given, and returns the file with the flags for reading it."""

    def save(text, name="input.txt", **flags):
        (tmp_path / name).write_bytes(text.encode())
        return Source(tmp_path / name, **flags)

    return save
