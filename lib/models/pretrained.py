"""Loading a Hugging Face model from a folder, quietly and with a clear error."""

from typing import Any

import torch
import transformers

from entaug.lib.errors import EntaugError, first_line

_GENERATORS = ("CausalLM", "LMHeadModel", "ConditionalGeneration")


def load_pretrained(model_class: Any, folder: str, kind: str, **options: Any) -> tuple[Any, Any]:
    """The model, ready to run, and its tokenizer. It is in fp32, unless the options have a `torch_dtype`."""
    options.setdefault("torch_dtype", torch.float32)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model, loaded = model_class.from_pretrained(folder, output_loading_info=True, **options)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    except Exception as error:  # transformers has no class of its own for a bad folder.
        raise EntaugError(f"Cannot load {folder} as {kind}: {first_line(error)}") from error
    if missing := sorted(loaded["missing_keys"]):
        # transformers would fill them at random, and the scores would look plausible.
        raise EntaugError(f"Cannot load {folder} as {kind}: it has no weights for {missing[0]}.")
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
        raise EntaugError(f"Cannot load {folder} as {kind}: its tokenizer's files are missing.")
    return model.eval(), tokenizer


def is_causal(folder: str) -> bool:
    """By its config's class, since Gemma 3's architecture has the name of a translation model's."""
    try:
        config = transformers.AutoConfig.from_pretrained(folder)
    except Exception:  # Loading the model says what is wrong.
        return False
    can_generate = any(name.endswith(_GENERATORS) for name in config.architectures or ())
    return can_generate and not config.is_encoder_decoder
