format: 1
topics:
  - name: food
    description: Taste, freshness and cooking of the dishes
  - name: drinks
    description: Wine, beer, cocktails, coffee and other drinks
  - name: menu
    description: Choice of dishes, specials and dietary options
  - name: portions
    description: How much food is served
  - name: service
    description: How friendly and attentive the waiters and managers are
  - name: waiting time
    description: How long it takes to get a table, the food or the bill
  - name: price
    description: What the meal costs, and value for money
  - name: atmosphere
    description: Decor, music, noise and seating
  - name: cleanliness
    description: Hygiene of the tables, cutlery and toilets
  - name: location
    description: Where the restaurant is, and parking
  - name: reservations
    description: Booking a table, and whether it is honoured
  - name: takeaway and delivery
    description: Orders that are collected or brought home
