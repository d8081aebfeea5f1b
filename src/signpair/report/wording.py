"""How methods and numbers are written for a reader."""

import math

from signpair.variants import ALL, Variant

MISSING = "\N{EN DASH}"
METHOD_NAMES = {
    "conventional": "conventional SVM",
    "sign_constrained": "sign-constrained SVM",
    "denoise": "denoised SVM",
    "flip": "flipped SVM",
    "shift": "shifted SVM",
    "kernel_logistic": "kernel logistic regression",
    "eskl": "ESKL",
    "emkl": "EMKL",
    "rekl": "REKL",
}
SOURCE_NAMES = {"smith_waterman": "Smith-Waterman", "needleman_wunsch": "Needleman-Wunsch"}


def method_name(method: str) -> str:
    return METHOD_NAMES.get(method, method.replace("_", " "))


def source_name(source: str) -> str:
    return SOURCE_NAMES.get(source, source)


def variant_detail(variant: Variant, *, with_source: bool) -> str:
    """
    >>> variant_detail(Variant("smith_waterman", "log", "conventional"), with_source=True)
    'log features of Smith-Waterman'
    """
    features = [f"{variant.features} features"] * (variant.features != "none")
    source = [source_name(variant.source)] * (with_source and variant.source != ALL)
    return " of ".join(features + source)


def capitalised(text: str) -> str:
    """Unlike str.capitalize, this leaves "SVM" alone."""
    return text[:1].upper() + text[1:]


def counted(count: int, one: str, many: str = "") -> str:
    """
    >>> counted(1, "call"), counted(1200, "category", "categories")
    ('1 call', '1,200 categories')
    """
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def number(value: float, spec: str = ".3f") -> str:
    return MISSING if math.isnan(value) else format(value, spec)


def signed(value: float) -> str:
    """
    >>> signed(0.0123), signed(-0.0001)
    ('+0.012', '0.000')
    """
    return number(value, "+.3f" if round(value, 3) else "z.3f").replace("-", "\N{MINUS SIGN}")


def mean_and_sd(mean: float, sd: float) -> str:
    """
    >>> mean_and_sd(0.7312, 0.009), mean_and_sd(0.7312, math.nan)
    ('0.731 (0.009)', '0.731')
    """
    return number(mean) if math.isnan(sd) else f"{mean:.3f} ({sd:.3f})"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else number(p)
