format: 1
topics:
  - name: punctuality
    description: Delays, cancellations and missed connections
  - name: cabin crew
    description: How friendly and attentive the flight attendants are
  - name: seat
    description: Legroom, width and comfort on board
  - name: food and drink
    description: Meals, snacks and drinks on board
  - name: entertainment
    description: Screens, films and wifi on board
  - name: baggage
    description: Allowance, and lost, late or damaged bags
  - name: check-in
    description: Desks, queues and checking in online
  - name: boarding
    description: Getting on the plane at the gate
  - name: lounge
    description: The airport lounge
  - name: cleanliness
    description: State of the cabin and toilets
  - name: price
    description: Fares, extra fees and value for money
  - name: booking
    description: Website, app, and changing a reservation
  - name: customer service
    description: Call centre, complaints and ground staff
  - name: refunds
    description: Getting money back, vouchers and compensation
