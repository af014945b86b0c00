package phone

import (
	"fmt"
	"image"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/space"
)

var products = [...]struct {
	name, detail string
	cents        int
	colour       uint32
	glyph        glyph
}{
	{"Enamel mug", "Holds 350 ml", 1200, 0xd9713c, glyph{{-8, -6, 4, -6, 4, 7, -8, 7, -8, -6}, {4, -3, 9, -3, 9, 3, 4, 3}}},
	{"Desk lamp", "Warm white light", 3450, 0x2f8f9d, glyph{{-4, -9, 4, -9, 8, 0, -8, 0, -4, -9}, {0, 0, 0, 9}, {-5, 9, 5, 9}}},
	{"Notebook", "120 dotted pages", 675, 0x7757c9, glyph{{-7, -9, 7, -9, 7, 9, -7, 9, -7, -9}, {-3, -9, -3, 9}, {1, -4, 3, -4}}},
}

// basket counts each of the products.
type basket [len(products)]int

func (b basket) items() (n int) {
	for _, count := range b {
		n += count
	}
	return n
}

func (b basket) cents(markUp int) (total int) {
	for i, count := range b {
		total += count * unitCents(i, markUp)
	}
	return total
}

// unitCents is a product's price. Only the lamp's is ever marked up.
func unitCents(i, markUp int) int {
	if i == 1 {
		return products[i].cents + markUp
	}
	return products[i].cents
}

func price(cents int) string { return fmt.Sprintf("$%d.%02d", cents/100, cents%100) }

var (
	cartButton = image.Rect(marginPx, 2010, WidthPx-marginPx, 2160)
	// payButton is also "Buy again" on the next screen, so a repeated press pays twice.
	payButton = image.Rect(marginPx, 1560, WidthPx-marginPx, 1710)
)

func productCard(i int) image.Rectangle {
	return image.Rect(marginPx, 0, WidthPx-marginPx, 490).Add(image.Pt(0, appBarBottom+50+i*540))
}

func addButton(i int) image.Rectangle {
	corner := productCard(i).Max.Sub(image.Pt(40, 40))
	return image.Rectangle{Min: corner.Sub(image.Pt(400, 126)), Max: corner}
}

// Step is one tap of a flow.
type Step struct {
	// Label is the text on what is tapped.
	Label string
	At    action.Point
	// Screen is State.Screen after the tap.
	Screen string
}

// ShopFlow buys one product, starting from the launcher. Its last step pays.
func ShopFlow() []Step {
	middle := func(r image.Rectangle) action.Point { return action.Point(canvas.Middle(r)) }
	return []Step{
		{"Shop", middle(iconCell(iconOf(shopScreen))), shopScreen},
		{"Add to cart", middle(addButton(1)), shopScreen},
		{"View cart", middle(cartButton), cartScreen},
		{"Pay", middle(payButton), orderScreen},
	}
}

func (a *apps) tapShop(at space.ScreenPx) {
	switch {
	case a.screen == shopScreen && within(cartButton, at):
		a.open(cartScreen)
	case a.screen == shopScreen:
		for i := range products {
			if within(addButton(i), at) {
				a.cart[i]++
			}
		}
	case a.screen == cartScreen && within(payButton, at) && a.cart.items() > 0:
		a.order, a.cart = a.cart, basket{}
		a.payments++
		a.open(orderScreen)
	case a.screen == orderScreen && within(payButton, at):
		a.payments++
	}
}

func drawShop(cart basket, markUp int) canvas.Canvas {
	c := newAppScreen("Shop", WidthPx, HeightPx)
	for i, product := range products {
		card, fill := productCard(i), white
		if cart[i] > 0 {
			fill, product.detail = canvas.Hex(0xbfe6cb), "Added to cart"
		}
		c.RoundBox(card, 36, fill)
		photo := image.Rect(40, 40, 340, 290).Add(card.Min)
		c.RoundBox(photo, 24, canvas.Hex(product.colour))
		product.glyph.draw(c, canvas.Middle(photo), 160, white)
		c.Text(product.name, xy(photo.Max.X+44, photo.Min.Y+40), title)
		c.Text(product.detail, xy(photo.Max.X+44, photo.Min.Y+115), caption)
		c.Text(price(unitCents(i, markUp)), xy(photo.Max.X+44, photo.Min.Y+205), title)
		button := addButton(i)
		drawButton(c, button, "Add to cart", accent)
		if cart[i] > 0 {
			drawButton(c, image.Rect(photo.Min.X, button.Min.Y, photo.Max.X, button.Max.Y), fmt.Sprintf("%d added", cart[i]), green)
		}
	}
	drawButton(c, cartButton, fmt.Sprintf("View cart (%d)", cart.items()), ink)
	return c
}

func drawCart(cart basket, markUp int) canvas.Canvas {
	c := newAppScreen("Cart", WidthPx, HeightPx)
	if cart.items() == 0 {
		c.Text("Your cart is empty", xy(WidthPx/2, 1100), notice)
		return c
	}
	c.RoundBox(image.Rect(marginPx, 340, WidthPx-marginPx, 1480), 36, white)
	line := func(y int, label string, cents int, style canvas.Style) {
		c.Text(label, xy(2*marginPx, y), style)
		style.Align = canvas.Right
		c.Text(price(cents), xy(WidthPx-2*marginPx, y), style)
	}
	y := 460
	for i, count := range cart {
		if count > 0 {
			line(y, fmt.Sprintf("%d × %s", count, products[i].name), count*unitCents(i, markUp), body)
			y += 150
		}
	}
	line(1170, "Delivery", 0, caption)
	c.Box(image.Rect(2*marginPx, 1255, WidthPx-2*marginPx, 1258), rule)
	line(1360, "Total", cart.cents(markUp), title)
	drawButton(c, payButton, "Pay", accent)
	c.Text("Card ending 4242", beside(canvas.Middle(payButton), 0, 160), notice)
	return c
}

func drawOrder(cents, payments int) canvas.Canvas {
	c := newAppScreen("Shop", WidthPx, HeightPx)
	c.Disc(xy(WidthPx/2, 780), 170, green)
	glyph{{-8, 1, -3, 6, 8, -6}}.draw(c, xy(WidthPx/2, 780), 210, white)
	c.Text("Order placed", xy(WidthPx/2, 1100), headline)
	c.Text(fmt.Sprintf("Order %d, %s", 1000+payments, price(cents)), xy(WidthPx/2, 1220), notice)
	drawButton(c, payButton, "Buy again", green)
	return c
}
