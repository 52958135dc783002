package exact

import (
	"errors"
	"math/big"
	"slices"
)

var (
	errTooLarge   = errors.New("the result is too large")
	errZero       = errors.New("division by zero")
	errIrrational = errors.New("that root has no exact value")
)

func bounded(r *big.Rat) (*big.Rat, error) {
	if r.Num().BitLen() > maxBits || r.Denom().BitLen() > maxBits {
		return nil, errTooLarge
	}
	return r, nil
}

// operate applies a binary operator. The remainder takes the divisor's sign, as in Python.
func operate(op kind, a, b *big.Rat) (*big.Rat, error) {
	r := new(big.Rat)
	switch op {
	case plus:
		return bounded(r.Add(a, b))
	case minus:
		return bounded(r.Sub(a, b))
	case times:
		return bounded(r.Mul(a, b))
	case power:
		return raise(a, b)
	}
	if b.Sign() == 0 {
		return nil, errZero
	}
	r.Quo(a, b)
	if op != divide {
		r = floor(r)
	}
	if op == modulo {
		r.Sub(a, r.Mul(r, b))
	}
	return bounded(r)
}

func floor(r *big.Rat) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Div(r.Num(), r.Denom()))
}

// raise judges the size of a power before computing it.
func raise(base, exp *big.Rat) (*big.Rat, error) {
	if exp.Sign() < 0 {
		if base.Sign() == 0 {
			return nil, errZero
		}
		base, exp = new(big.Rat).Inv(base), new(big.Rat).Neg(exp)
	}
	num, den := base.Num(), base.Denom()
	if !exp.IsInt() {
		if num, den = root(num, exp.Denom()), root(den, exp.Denom()); num == nil || den == nil {
			return nil, errIrrational
		}
	}
	n := exp.Num()
	if bits := max(num.BitLen(), den.BitLen()) - 1; bits > 0 && (n.BitLen() > 31 || n.Int64()*int64(bits) > maxBits) {
		return nil, errTooLarge
	}
	return bounded(new(big.Rat).SetFrac(new(big.Int).Exp(num, n, nil), new(big.Int).Exp(den, n, nil)))
}

// root returns the whole number whose nth power is x, or nil.
func root(x, n *big.Int) *big.Int {
	if x.Sign() < 0 && n.Bit(0) == 0 {
		return nil
	}
	if x.BitLen() <= 1 {
		return x
	}
	if n.BitLen() > 31 || n.Int64() > int64(x.BitLen()) {
		return nil
	}
	// Newton's method falls monotonically from any start above the root.
	size, less := new(big.Int).Abs(x), new(big.Int).Sub(n, big.NewInt(1))
	guess := new(big.Int).Lsh(big.NewInt(1), uint(x.BitLen()/int(n.Int64())+1))
	for {
		next := new(big.Int).Quo(size, new(big.Int).Exp(guess, less, nil))
		next.Add(next, new(big.Int).Mul(guess, less)).Quo(next, n)
		if next.Cmp(guess) >= 0 {
			break
		}
		guess = next
	}
	if x.Sign() < 0 {
		guess.Neg(guess)
	}
	if new(big.Int).Exp(guess, n, nil).Cmp(x) != 0 {
		return nil
	}
	return guess
}

func factorialOf(r *big.Rat) (*big.Rat, error) {
	if !r.IsInt() || r.Sign() < 0 {
		return nil, errors.New("a factorial needs a whole number that is not negative")
	}
	if r.Cmp(big.NewRat(maxBits/4, 1)) > 0 {
		return nil, errTooLarge
	}
	return bounded(new(big.Rat).SetInt(new(big.Int).MulRange(1, r.Num().Int64())))
}

// Round rounds to so many decimal places, halves away from zero. Negative
// places round to tens, hundreds and so on.
func Round(r *big.Rat, places int) *big.Rat {
	unit := powerOfTen(-places)
	units := new(big.Rat).Quo(new(big.Rat).Abs(r), unit)
	rounded := floor(units.Add(units, big.NewRat(1, 2)))
	if r.Sign() < 0 {
		rounded.Neg(rounded)
	}
	return rounded.Mul(rounded, unit)
}

func powerOfTen(n int) *big.Rat {
	r := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(n, -n))), nil))
	if n < 0 {
		r.Inv(r)
	}
	return r
}

// A builtin is a function and how many arguments it takes.
type builtin struct {
	least, most int
	apply       func(args []*big.Rat) (*big.Rat, error)
}

var functions = map[string]builtin{
	"floor": unary(floor),
	"ceil":  unary(func(r *big.Rat) *big.Rat { r = floor(new(big.Rat).Neg(r)); return r.Neg(r) }),
	"int":   unary(func(r *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Quo(r.Num(), r.Denom())) }),
	"abs":   unary(func(r *big.Rat) *big.Rat { return new(big.Rat).Abs(r) }),
	"sqrt":  {1, 1, func(a []*big.Rat) (*big.Rat, error) { return raise(a[0], big.NewRat(1, 2)) }},
	"round": {1, 2, roundTo},
	"pow":   binary(power),
	"mod":   binary(modulo),
	"frac":  binary(divide),
	"min":   {2, maxLength, func(a []*big.Rat) (*big.Rat, error) { return slices.MinFunc(a, (*big.Rat).Cmp), nil }},
	"max":   {2, maxLength, func(a []*big.Rat) (*big.Rat, error) { return slices.MaxFunc(a, (*big.Rat).Cmp), nil }},
}

func unary(f func(*big.Rat) *big.Rat) builtin {
	return builtin{1, 1, func(a []*big.Rat) (*big.Rat, error) { return f(a[0]), nil }}
}

func binary(op kind) builtin {
	return builtin{2, 2, func(a []*big.Rat) (*big.Rat, error) { return operate(op, a[0], a[1]) }}
}

func roundTo(args []*big.Rat) (*big.Rat, error) {
	if len(args) == 1 {
		return Round(args[0], 0), nil
	}
	if !args[1].IsInt() || args[1].Num().BitLen() > 10 {
		return nil, errors.New("round needs a small whole number of places")
	}
	return bounded(Round(args[0], int(args[1].Num().Int64())))
}
