import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/**
 * Order entry on an in-memory H2 database. Arguments: CUSTOMERS TRANSACTIONS.
 *
 * <p>The tables are the live set. H2's B-trees copy on write, so each transaction replaces old pages with young ones.
 */
final class OrderEntry extends Driver {
    private static final String[] SCHEMA = {
        "CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR, price DECIMAL(8, 2), stock INT)",
        "CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR, balance DECIMAL(12, 2), notes VARCHAR)",
        "CREATE TABLE orders (id INT PRIMARY KEY, customer INT, total DECIMAL(12, 2))",
        "CREATE TABLE line (order_id INT, item INT, quantity INT)",
        "CREATE INDEX orders_by_customer ON orders (customer)",
        "CREATE INDEX lines_by_order ON line (order_id)",
    };

    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private final int customers, items, transactions;
    private Connection database;
    private int placed, delivered;

    private OrderEntry(int customers, int transactions) {
        this.customers = customers;
        this.items = customers / 4;
        this.transactions = transactions;
    }

    public static void main(String[] args) throws Exception {
        new OrderEntry(Integer.parseInt(args[0]), Integer.parseInt(args[1])).run();
    }

    @Override
    void exercise() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:shop")) {
            database = connection;
            database.setAutoCommit(false);
            populate();
            for (int i = 0; i < transactions; i++)
                transact();
            query("SELECT COUNT(*), SUM(balance) FROM customer");
            query("SELECT item, SUM(quantity) AS sold FROM line GROUP BY item ORDER BY sold DESC, item LIMIT 20");
        }
        System.out.println("orders: " + placed + " placed, " + delivered + " delivered");
    }

    private void populate() throws SQLException {
        for (String definition : SCHEMA)
            update(definition);
        for (int id = 0; id < items; id++)
            update("INSERT INTO item VALUES (?, ?, ?, ?)", id, words(2), money(), between(10, 100));
        for (int id = 0; id < customers; id++)
            update("INSERT INTO customer VALUES (?, ?, ?, ?)", id, words(2), money(), words(3).repeat(between(10, 50)));
        database.commit();
    }

    private void transact() throws SQLException {
        int customer = random.nextInt(customers);
        switch (random.nextInt(10)) {
            case 0, 1, 2, 3 -> placeOrder(customer);
            case 4, 5, 6 -> pay(customer);
            case 7 -> deliverOldestOrder();
            case 8 -> showRecentOrders();
            default -> countLowStock();
        }
        database.commit();
    }

    private void placeOrder(int customer) throws SQLException {
        for (int lines = between(2, 6); lines > 0; lines--) {
            int item = random.nextInt(items), quantity = between(1, 9);
            update("UPDATE item SET stock = stock - ? WHERE id = ?", quantity, item);
            update("INSERT INTO line VALUES (?, ?, ?)", placed, item, quantity);
        }
        update("INSERT INTO orders SELECT ?1, ?2, SUM(price * quantity) FROM line JOIN item ON item = id"
                + " WHERE order_id = ?1", placed, customer);
        if (random.nextInt(20) == 0)
            database.rollback(); // the customer thinks again
        else
            placed++;
    }

    private void pay(int customer) throws SQLException {
        update("UPDATE customer SET balance = balance + ?, notes = LEFT(? || notes, 500) WHERE id = ?",
                money(), words(4), customer);
        query("SELECT name, balance, notes FROM customer WHERE id = ?", customer);
    }

    private void deliverOldestOrder() throws SQLException {
        if (delivered == placed)
            return;
        update("UPDATE customer SET balance = balance - (SELECT total FROM orders WHERE id = ?1)"
                + " WHERE id = (SELECT customer FROM orders WHERE id = ?1)", delivered);
        update("DELETE FROM line WHERE order_id = ?", delivered++);
    }

    private void showRecentOrders() throws SQLException {
        query("SELECT orders.id, name, total FROM orders JOIN customer ON customer.id = customer"
                + " WHERE orders.id >= ? ORDER BY total DESC, orders.id", placed - 10);
    }

    private void countLowStock() throws SQLException {
        int first = random.nextInt(items);
        query("SELECT COUNT(*), MIN(name) FROM item WHERE id BETWEEN ? AND ? AND stock < 30", first, first + 100);
    }

    private BigDecimal money() {
        return BigDecimal.valueOf(between(100, 50_000), 2);
    }

    private void update(String sql, Object... values) throws SQLException {
        prepare(sql, values).executeUpdate();
    }

    private void query(String sql, Object... values) throws SQLException {
        try (ResultSet rows = prepare(sql, values).executeQuery()) {
            int columns = rows.getMetaData().getColumnCount();
            while (rows.next())
                for (int column = 1; column <= columns; column++)
                    check(rows.getString(column));
        }
    }

    private PreparedStatement prepare(String sql, Object[] values) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = database.prepareStatement(sql);
            statements.put(sql, statement);
        }
        for (int i = 0; i < values.length; i++)
            statement.setObject(i + 1, values[i]);
        return statement;
    }
}
