format: 1
topics:
  - name: ease of use
    description: How simple it is to find things and get them done
  - name: design
    description: Look and layout of the screens
  - name: crashes and bugs
    description: Errors, freezes and things that do not work
  - name: speed
    description: Loading times and lag
  - name: login
    description: Signing in, passwords, codes and fingerprint
  - name: features
    description: What it can do, and functions that are missing
  - name: updates
    description: Changes that came with a new version
  - name: notifications
    description: Alerts and reminders
  - name: ads
    description: Advertising and pop-ups
  - name: price
    description: Subscriptions, fees and in-app purchases
  - name: customer support
    description: Help and replies from the company
  - name: privacy and security
    description: Permissions, personal data and account safety
  - name: battery and storage
    description: Power, memory and data that it uses
  - name: sync and connection
    description: Staying online and keeping data the same across devices
