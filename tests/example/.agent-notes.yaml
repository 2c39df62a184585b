# What an item must say before it moves on. Each note is a section of the item's own file.
work_item_schemas:
  feature:
    notes:
      - key: scope
        role: queue
        required: true
        description: What is in, and what is out
        guidance: Say what the reader will be able to do, and what is left for later.
      - key: implementation-notes
        role: work
        required: true
        description: What was changed
        guidance: Name the files that changed and the tests that cover them.
      - key: review-verdict
        role: review
        required: true
        description: What the review found
        guidance: Say what you ran, and whether the scope is met.
  bug:
    notes:
      - key: reproduction
        role: queue
        required: true
        description: How to see the fault
        guidance: List the steps, what happens, and what should happen.
      - key: root-cause
        role: work
        required: true
        description: Why it happened
        maxLength: 600

traits:
  security:
    notes:
      - key: security-review
        role: review
        required: true
        description: What untrusted input can reach
