format: 1
topics:
  - name: quality
    description: Materials and workmanship of the product
  - name: durability
    description: Whether its parts break, tear, jam or wear out, such as seams, hinges and fasteners
  - name: performance
    description: How well the product does its job
  - name: ease of use
    description: How simple it is to set up and use
  - name: size and fit
    description: Whether it is too big, too small or right
  - name: comfort
    description: How it feels to wear, hold or sit on
  - name: appearance
    description: Colour, style and design
  - name: price
    description: What it costs, discounts and value for money
  - name: delivery
    description: How fast and how reliably the order came
  - name: packaging
    description: How the order was packed for shipping
    examples: [the carton was dented, wrapped with care, too much cardboard and bubble wrap]
  - name: matches description
    description: Whether the right item came, complete and as pictured
  - name: returns and refunds
    description: Sending it back, exchanges and warranty
  - name: customer service
    description: Help and replies from the seller or shop staff
