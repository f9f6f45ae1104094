"""Element-wise maths, reductions and creation through torch_npu, against torch on the CPU."""

import functools
import math

import pytest
import torch
import torch.nn.functional as F


@functools.cache
def operands():
    draw = functools.partial(torch.randn, generator=torch.Generator().manual_seed(1))
    return {
        "x": draw(4, 5, 6) * 3,
        "y": draw(6, 5).T * 2,  # It has gaps, and broadcasts.
        "p": draw(4, 5, 6).abs() + 0.1,
        "u": draw(4, 5, 6).tanh(),
        "i": (draw(4, 5, 6) * 40).long(),
        "j": (draw(5, 6) * 4).int() * 2 + 1,
        "m": draw(4, 5, 6) > 0,
        "z": draw(3, 4, dtype=torch.complex64),
        "odd": torch.tensor([math.nan, math.inf, -math.inf, 0.0, -0.0, 1.5, -2.5, 1e30]),
        "one": torch.tensor(2.5),
        "none": torch.empty(0, 3),
        "big": draw(300, 301),
    }


def evaluate(source, device, dtype=torch.float32, *, requires_grad=False):
    names = {name: value.to(device, copy=True) for name, value in operands().items()}
    for name, value in names.items():
        if value.is_floating_point():
            names[name] = value.to(dtype).requires_grad_(requires_grad)
    return eval(source, {"torch": torch, "F": F, "device": device, "inf": math.inf, **names}), names


def on_host(result):
    if isinstance(result, torch.Tensor):
        assert result.device.type == "npu"
        return result.cpu()
    return [on_host(each) for each in result] if isinstance(result, (list, tuple)) else result


def compare(source, dtype=torch.float32, **tolerances):
    found, expected = (evaluate(source, device, dtype)[0] for device in ("npu", "cpu"))
    torch.testing.assert_close(on_host(found), expected, equal_nan=True, **tolerances)


def cases(text, name="source"):
    return pytest.mark.parametrize(name, [each.strip() for each in text.split(";")])


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16], ids=str)
@cases(
    """abs; neg; square; sqrt; rsqrt; reciprocal; exp; exp2; expm1; log; log2; log10; log1p; sin;
    cos; tan; asin; acos; atan; sinh; cosh; tanh; asinh; acosh; atanh; sigmoid; erf; erfc; sign;
    floor; ceil; round; trunc; frac; relu""",
    "name",
)
def test_functions_of_one_element(name, dtype):
    tolerances = {} if dtype == torch.float32 else {"rtol": 0.02, "atol": 1e-3}
    compare(f"x.mT.{name}(), u.{name}_(), one.{name}(), none.{name}()", dtype, **tolerances)
    if dtype == torch.float32:
        compare(f"odd.{name}()")


@cases("""
    x ** 2; x ** 3; p ** 0.5; p ** -1.5; 2 ** x; p ** y; p.pow_(y); x.pow_(2); i ** 2; j ** j.abs();
    i.sqrt(); i.exp(); i.sin(); i ** 0.5; z ** 2; z.exp(); z.abs(); z.sgn(); torch.complex(x, p);
    z.conj() * z; x % y; x % 0.7; 5 % y; i % j; i % -7; x.remainder_(y); i.remainder_(3); x.fmod(y);
    i.fmod(j); x.fmod_(2); i.fmod(5); x // y; i // j; i // 3; x // 0.3; i.floor_divide_(j); 7 // j;
    i / j; i / 2; 2 / x; 1 - x; x.div(y, rounding_mode='trunc'); i.div(j, rounding_mode='floor');
    i.div(-3, rounding_mode='trunc'); x.div_(2, rounding_mode='floor');
    x.div_(y, rounding_mode='trunc'); x.atan2(y); x.logaddexp(y); odd.logaddexp(odd);
    x.round(decimals=1); (x * 100).round_(decimals=-1); i.floor(); i.round(); i.sign();
    odd.signbit(); x.maximum(y); i.minimum(j); odd.maximum(one); torch.max(x, y); x.clamp(-1, 2);
    x.clamp(min=0); x.clamp_(max=0.5); i.clamp(-3, 9); x.clamp_min(1); x.clamp_min_(1);
    i.clamp_max(2); x.clamp(y, p); x.clamp(min=y); x.clamp_(max=y); x.clamp_min(y); x.clamp_max_(y);
    x.lerp(p, 0.3); x.lerp(y, u); x.lerp_(p, 0.9); x.addcmul(y, p, value=0.5); x.addcmul_(p, p);
    x.addcdiv(y, p, value=-2); x.addcdiv_(y, p); i.addcmul(i, i, value=3); x + i; i + 0.5; m + m;
    m * 2.5; one * i; torch.tensor(2.0) + x; torch.tensor(2.0) * x; torch.tensor(3) - i;
    x.half() * one; x.half() + x.bfloat16(); x.add(y, alpha=2); i.to(torch.uint8) + 200;
    i.short() * 999
""")
def test_arithmetic(source):
    compare(source)


@cases("""
    m & (y > 0); m | (y > 0); m ^ (y > 0); ~m; ~i; i & j; i | 5; i ^ j; i & 12; i ^ -1;
    i.bitwise_and_(j); i.bitwise_or_(j); i.bitwise_xor_(3); m.logical_and(y); i.logical_or(m);
    m.logical_xor(i); i.logical_not(); m.logical_not_(); m.logical_and_(i); m.logical_or_(i > 0);
    i << 2; i >> 3; i << j.abs().long(); i >> j.abs().long(); odd.isnan(); odd.isinf();
    odd.isfinite(); i.isfinite(); odd.isposinf(); odd.isneginf(); odd.nan_to_num();
    odd.nan_to_num_(1, 2, 3); odd.half().nan_to_num(); x.masked_fill(m, -inf);
    x.masked_fill_(y > 0, one); i.masked_fill(m, 7); m.masked_fill(y > 0, True);
    torch.where(m, x, y); torch.where(m, x, 0.0); torch.where(m, 1, 2); x.gt_(y); x.le_(0.5);
    i.eq_(j); i.ne_(0); x.lt_(y); i.ge_(2); i > 0.5; m == m; m >= (y > 0); z == z; 1 < x;
    x.isclose(x + u * 1e-4); odd.isclose(odd); odd.isclose(odd, equal_nan=True);
    i.isclose(i + m, atol=0, rtol=0); x.allclose(x + 1e-9); x.allclose(p); x.equal(x.clone());
    x.equal(p); x.equal(y); i.equal(i); odd.equal(odd); none.equal(none)
""")
def test_logic_and_comparisons(source):
    compare(source)


@cases("""
    x.sum(); x.sum((0, 2)); m.sum(); i.sum(1, keepdim=True); x.mean(); x.mean(-1); none.sum(0);
    x.sum(dtype=torch.float64); one.sum(); u.prod(); x.prod(1); j.prod(0); none.prod(0); m.all();
    m.any(); m.all(1); m.any(0, keepdim=True); m.any((0, 1)); x.all(); none.all(); none.any(0);
    i.to(torch.uint8).any(); x.max(); i.min(); odd.max(); m.max(); x.max(1); i.min(0);
    x.amax((0, 1)); x.argmin(); x.argmin(1); i.argmax(2, keepdim=True); x.aminmax();
    i.aminmax(dim=1); x.cumsum(1); i.cumsum(-1); m.cumsum(0); one.cumsum(0); none.cumsum(0);
    x.cumsum_(2); u.cumprod(1); j.cumprod(0); x.norm(); x.norm(1); x.norm(inf); x.norm(3, dim=1);
    x.norm(0); x.norm(-inf, dim=(0, 2), keepdim=True); torch.linalg.norm(y);
    torch.linalg.vector_norm(x, dim=-1); F.normalize(y); x.var(); x.var(1, correction=0); x.std();
    x.std((0, 1), keepdim=True); torch.var_mean(x, 2); torch.std_mean(x, 0); i.count_nonzero();
    m.count_nonzero(1); x.logsumexp(1); x.sqrt().nansum(1); y[0].dot(p[0, 0]); j[0].dot(j[1]);
    x.softmax(0); x.log_softmax(-1); big.T.square().sum(); big.T.std(0); big.T.softmax(1);
    big.abs().T.cumsum(1); (big.T > -9).all(); x.half().softmax(1, torch.float32)
""")
def test_reductions(source):
    compare(source)


@cases("""
    torch.zeros(2, 3, device=device); torch.ones(3, dtype=torch.bool, device=device);
    torch.full((2, 2), 7, device=device); torch.full((), 0.5, device=device); torch.zeros_like(z);
    torch.ones_like(y); torch.full_like(i, 3); x.new_ones(2); x.new_full((2,), 4);
    torch.arange(5, device=device); torch.arange(1, 2, 0.125, device=device);
    torch.arange(9, 0, -2, dtype=torch.int32, device=device); torch.arange(0, device=device);
    torch.linspace(-1, 3, 17, device=device); torch.linspace(2, 3, 1, device=device);
    torch.linspace(0, 10, 6, dtype=torch.int64, device=device); torch.eye(3, device=device);
    torch.eye(2, 5, dtype=torch.int64, device=device); x.fill_(one); i.fill_(one); y.fill_(2);
    x.zero_(); x.copy_(y); x[:, ::2].copy_(i[:, ::2]); y.contiguous(); x.permute(2, 0, 1).clone();
    y.expand(3, 5, 6).contiguous(); x.to(torch.int32); i.to(torch.bfloat16); x.bool(); m.float();
    x.to(torch.complex64); z.real.clone(); z.imag + 1; z.conj().resolve_conj(); y.reshape(-1);
    x.half().float(); one.item(); i[1, 2].tolist()
""")
def test_creation_and_copies(source):
    compare(source)


@cases("""
    x.relu(); x.sigmoid(); x.tanh(); F.silu(x); F.gelu(x); F.leaky_relu(x, 0.2); F.hardtanh(x);
    F.relu6(x); F.softplus(x); F.threshold(x, 0.5, 2); x.abs(); x.square().mean(); p.sqrt();
    p.log(); u.exp(); p ** y; x * y / p; x.clamp(-1, 1); x.maximum(y); x.norm(); x.norm(dim=1);
    x.std(1); x.var(); x.amax(1); x.max(); x.softmax(1); x.log_softmax(2); x.logsumexp(0);
    x.masked_fill(m, 0); torch.where(m, x, y); x.lerp(p, 0.2); F.mse_loss(x, p);
    F.mse_loss(x, p, reduction='none'); F.mse_loss(x, p, reduction='sum'); F.l1_loss(x, p);
    F.cross_entropy(y, j[:, 0].long() % 6);
    F.nll_loss(y, i[0, :, 0] % 6, p[0, 0].detach(), ignore_index=int(i[0, 0, 0]) % 6);
    F.cross_entropy(y, i[1, :, 0] % 6, reduction='none'); F.cosine_similarity(x, p)
""")
def test_gradients(source):
    results = []
    for device in ("npu", "cpu"):
        result, names = evaluate(source, device, requires_grad=True)
        result.backward(torch.linspace(1, 2, result.numel()).reshape(result.shape).to(device))
        results.append([result.detach(), *(each.grad for each in names.values())])
    torch.testing.assert_close(on_host(results[0]), results[1], rtol=1e-4, atol=1e-5)


def test_gelu_by_tanh():
    if "950" not in torch.npu.get_device_name():
        pytest.skip("torch_npu passes the form of GELU only to the 950")
    compare("F.gelu(x, approximate='tanh')")
    compare("torch.ops.aten.gelu_backward(p, x, approximate='tanh')")


@cases("x; odd; i; m; z; one; none; big; x.half(); x.bfloat16(); i.to(torch.uint8)")
def test_printing_shows_the_values(source):
    found, expected = (evaluate(source, device)[0] for device in ("npu", "cpu"))

    def squeezed(tensor):
        return "".join(repr(tensor).split()).replace(",device='npu:0'", "")

    assert "npu:0" in repr(found)
    assert squeezed(found) == squeezed(expected)


@cases("x; odd; i; m; x.half(); x.bfloat16(); j; one; none")
def test_assert_close_passes(source):
    tensor = evaluate(source, "npu")[0]
    torch.testing.assert_close(tensor, tensor.clone(), equal_nan=True)


@cases("x, x + m; i, i + m; x.half(), p.half(); m, ~m; one, one + 1")
def test_assert_close_fails_with_the_message_of_the_cpu(source):
    messages = []
    for device in ("npu", "cpu"):
        with pytest.raises(AssertionError, match="are not") as failure:
            torch.testing.assert_close(*evaluate(source, device)[0])
        messages.append(str(failure.value))
    assert messages[0] == messages[1]
