package read

import (
	"cmp"
	"image"
	"slices"
)

func middle(box image.Rectangle) image.Point { return box.Min.Add(box.Max).Div(2) }

// gapX is the space between two boxes from left to right, negative where they overlap.
func gapX(a, b image.Rectangle) int { return max(a.Min.X, b.Min.X) - min(a.Max.X, b.Max.X) }

// gapY is the same from top to bottom.
func gapY(a, b image.Rectangle) int { return max(a.Min.Y, b.Min.Y) - min(a.Max.Y, b.Max.Y) }

func area(box image.Rectangle) int { return box.Dx() * box.Dy() }

// mostlyIn reports whether more than half of a lies in b.
func mostlyIn(a, b image.Rectangle) bool { return 2*area(a.Intersect(b)) > area(a) }

func abs(n int) int { return max(n, -n) }

// median is that of a measure of the items, of which there is at least one.
func median[T any, N cmp.Ordered](items []T, measure func(T) N) N {
	values := make([]N, len(items))
	for i, item := range items {
		values[i] = measure(item)
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// where copies the items that pass a test.
func where[T any](items []T, test func(T) bool) (passed []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		}
	}
	return passed
}

// scaled multiplies a box by to/from.
func scaled(box image.Rectangle, to, from int) image.Rectangle {
	return image.Rectangle{box.Min.Mul(to).Div(from), box.Max.Mul(to).Div(from)}
}

// swells counts the times that a profile rises by more than swing, from zero or from a dip as deep.
func swells(profile []int, swing int) (count int) {
	turningPoint, rising := 0, false
	for _, v := range profile {
		switch {
		case rising == (v > turningPoint):
			turningPoint = v
		case abs(v-turningPoint) > swing:
			if rising, turningPoint = !rising, v; rising {
				count++
			}
		}
	}
	return count
}
