USE [master]
GO
CREATE DATABASE [Shop] ON PRIMARY ( NAME = N'Shop', FILENAME = N'C:\data\' )
GO
IF (1 = FULLTEXTSERVICEPROPERTY('IsFullTextInstalled'))
begin
EXEC [Shop].[dbo].[sp_fulltext_database] @action = 'enable'
end
GO
SET ANSI_NULLS ON
GO
IF OBJECT_ID(N'dbo.Customers', N'U') IS NOT NULL DROP TABLE [dbo].[Customers]
GO
CREATE TYPE [dbo].[Name] FROM [nvarchar](50) NULL
GO
CREATE TABLE [dbo].[Customers](
	[Id] [int] IDENTITY(1,1) NOT NULL,
	[Full Name] [dbo].[Name] NOT NULL,
	[Tier] [nvarchar](max) NULL,
	[Seen] [datetime] NULL,
 CONSTRAINT [PK_Customers] PRIMARY KEY CLUSTERED
(
	[Id] ASC
)WITH (PAD_INDEX = OFF) ON [PRIMARY]
) ON [PRIMARY] TEXTIMAGE_ON [PRIMARY]
GO
CREATE TABLE [Sales].[Orders]([Id] [int] NOT NULL, [Buyer] [int] NULL, [Price] [money] NULL)
GO
CREATE VIEW [dbo].[Greetings] WITH SCHEMABINDING
AS
SELECT Greeting = N'Dear ' + [Full Name] FROM dbo.Customers
GO
CREATE VIEW [dbo].[Latest] AS SELECT TOP (1) c.Id, DATEPART(year, Seen) [Year] FROM dbo.Customers c
GO
SET IDENTITY_INSERT [dbo].[Customers] ON
INSERT [dbo].[Customers] ([Id], [Full Name], [Tier], [Seen]) VALUES (1, N'Ann O''Hara\', N'gold', CAST(N'2024-03-01T10:00:00.000' AS DateTime))
INSERT [dbo].[Customers] ([Id], [Full Name], [Tier], [Seen]) VALUES (2, N'Łucja', NULL, NULL)
SET IDENTITY_INSERT [dbo].[Customers] OFF
INSERT [Sales].[Orders] ([Id], [Buyer], [Price]) VALUES (1, 1, CAST(10.00 AS Decimal(8, 2)))
GO
ALTER TABLE [Sales].[Orders] ADD  CONSTRAINT [DF_Price]  DEFAULT ((0)) FOR [Price]
GO
ALTER TABLE [Sales].[Orders]  WITH CHECK ADD  CONSTRAINT [FK_Buyer] FOREIGN KEY([Buyer])
REFERENCES [dbo].[Customers] ([Id])
ON DELETE CASCADE
GO
ALTER TABLE [Sales].[Orders] CHECK CONSTRAINT [FK_Buyer]
GO
ALTER TABLE [dbo].[Customers]  WITH NOCHECK ADD CHECK  (([Tier]='gold' OR [Tier]='tin'))
GO
CREATE PROCEDURE [dbo].[Tidy] AS
SET NOCOUNT ON;
CREATE TABLE ghost (x int);
GO
EXEC sys.sp_addextendedproperty @name=N'MS_Description', @value=N'As on the card' , @level0type=N'SCHEMA',@level0name=N'dbo', @level1type=N'TABLE',@level1name=N'Customers', @level2type=N'COLUMN',@level2name=N'Full Name'
EXECUTE sp_addextendedproperty N'MS_Description', N'What was sold', N'SCHEMA', [Sales], N'TABLE', [Orders], NULL, NULL
GO
