"""How a model is trained: a preset in this folder, or the user's file of the same form."""

import shlex
from dataclasses import dataclass, fields

from entaug.conf.declaring import SettingsError, read_yaml
from entaug.conf.experiments import TrainingSettings


@dataclass(frozen=True)
class Preset:
    vocabulary: int
    steps: int
    tokens: int
    batch: int
    save_every: int
    fairseq_args: list[str]

    @staticmethod
    def of(settings: TrainingSettings) -> "Preset":
        values = read_yaml(settings.preset, "--preset", prefix="train-")
        *numbers, _ = names = [field.name for field in fields(Preset)]
        if odd := sorted(values.keys() ^ set(names)):
            raise SettingsError(
                f"--preset {settings.preset} {'has the unknown setting' if odd[0] in values else 'lacks'} {odd[0]}. "
                f"A preset sets {', '.join(names)}."
            )
        for name in numbers:
            if not (str(values[name]).isdecimal() and int(values[name])):
                raise SettingsError(f"{name} in {settings.preset} must be a whole number of 1 or more.")
        vocabulary, steps, tokens, batch, save_every = (int(values[name]) for name in numbers)
        try:
            arguments = shlex.split(f"{values['fairseq_args']} {settings.fairseq_args}")
        except ValueError as error:
            raise SettingsError(f"fairseq's arguments cannot be read: {error}.") from None
        return Preset(vocabulary, settings.steps or steps, tokens, batch, save_every, arguments)
